{# The outcomes and controls, as study_columns gives them. Controls matter only beside an outcome. #}
{% macro analysed_columns() %}
    {% set outcomes = onomast.study_columns('outcomes') %}
    {{ return(outcomes + onomast.study_columns('controls') if outcomes else []) }}
{% endmacro %}

{# Joins int_values__read to `records` once for each of `columns`, under the column's alias. #}
{% macro join_values(records, columns) %}
    {% set readings = ref('onomast', 'int_values__read') %}
    {% for column in columns %}
        left join (select * from {{ readings }} where column_id = '{{ column.alias }}') as {{ column.alias }}s
            on {{ records }}.{{ column.alias }} = {{ column.alias }}s.raw_value
    {% endfor %}
{% endmacro %}

{# Lower-case text as 'yes' or 'no', or null if it is neither. #}
{% macro yes_or_no(text) -%}
    case
        when {{ text }} in ('yes', 'y', 'true', 't', '1', '1.0', '1.00') then 'yes'
        when {{ text }} in ('no', 'n', 'false', 'f', '0', '0.0', '0.00') then 'no'
    end
{%- endmacro %}

{# Answers that are blank among numbers or yes and no, but a level of their own among categories. #}
{% macro unknown_words() -%}
    'unknown', 'unk', 'u', '?', '--', 'missing', 'refused', 'not known', 'not reported', 'not recorded',
    'not stated', 'not available', 'not applicable', 'undisclosed', '#value!', '#div/0!', '#ref!'
{%- endmacro %}

{# Lower-case text without currency, per cent or spaces. Accounts write -3 as (3) or 3-, and 0 as $ -. #}
{% macro bare_number(text) -%}
    {%- set zeroed = onomast.substitute(text, '^[$£€] *-$|^- *€$', '0') -%}
    {%- set bare = onomast.substitute(zeroed, '(us|nz|au?|ca?)[$]|usd|nzd|aud|cad|eur|gbp|[$£€% \u00a0\u202f]') -%}
    {%- set signed = onomast.substitute(bare, '^[(](.+)[)]$', '-$1') -%}
    replace({{ onomast.substitute(signed, '^(.+)-$', '-$1') }}, '−', '-')
{%- endmacro %}

{# Text as a double, or null. `mark` is the decimal mark; the other one may group thousands. #}
{% macro read_number(text, mark) -%}
    {%- set grouping = ',' if mark == '.' else '.' -%}
    {%- set digits = '([0-9]{1,30}|[1-9][0-9]{0,2}([' ~ grouping ~ '][0-9]{3}){1,9})' -%}
    {%- set fraction = '[' ~ mark ~ '][0-9]{0,30}' -%}
    {%- set pattern = '^[-+]?(' ~ digits ~ '(' ~ fraction ~ ')?|[' ~ mark ~ '][0-9]{1,30})(e[-+]?[0-9]{1,2})?$' -%}
    case
        when {{ onomast.matches(text, pattern) }}
            then cast(replace(replace({{ text }}, '{{ grouping }}', ''), ',', '.') as {{ onomast.type_double() }})
    end
{%- endmacro %}
