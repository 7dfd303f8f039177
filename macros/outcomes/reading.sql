{# The outcomes and controls, as study_columns gives them. Controls matter only beside an outcome. #}
{% macro analysed_columns() %}
    {% set outcomes = onomast.study_columns('outcomes') %}
    {{ return(outcomes + onomast.study_columns('controls') if outcomes else []) }}
{% endmacro %}

{# Joins int_values__read to `records` once for each of `columns`, under the column's alias. #}
{% macro join_values(records, columns) %}
    {% set readings = onomast.step('int_values__read') %}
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

{# Lower-case text without currency, per cent or spaces, and with any minus in front. #}
{% macro bare_number(text) -%}
    {{ onomast.respelt(text, onomast.spec().number_rewrites) }}
{%- endmacro %}

{# Bare text as a double, or null. `mark` is the decimal mark; the other one may group thousands. #}
{% macro read_number(text, mark) -%}
    case
        when {{ onomast.matches(text, onomast.spec().numbers[mark]) }}
            then cast(replace(replace({{ text }}, '{{ ".," | replace(mark, "") }}', ''), ',', '.') as {{ onomast.type_double() }})
    end
{%- endmacro %}
