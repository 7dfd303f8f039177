{# A typed place without what exports add: quotes, "1400000US", "ZCTA5", "19,104" and ".0". #}
{% macro bare_code(text) %}
    {% set bare = onomast.substitute(onomast.upper(text), "^[ \u00a0\t='\"]*(?:[0-9]{3}[0-9A-Z]{4}US|ZCTA5 )?|(?:[.]0)?[ \u00a0\t\"-]*$") %}
    {{ return(onomast.substitute(bare, '([0-9]),([0-9]{3})', '$1$2')) }}
{% endmacro %}

{# Text after each (pattern, replacement) in turn, such as a level's CITY OF X to X CITY. #}
{% macro respelt(text, rewrites) %}
    {% set sql = namespace(text=text) %}
    {% for pattern, replacement in rewrites %}
        {% set sql.text = onomast.substitute(sql.text, pattern, replacement) %}
    {% endfor %}
    {{ return(sql.text) }}
{% endmacro %}

{# The form in which a place is looked up. Leading zeros go, since spreadsheets lose them. #}
{% macro place_key(text) %}
    {{ return(onomast.substitute(onomast.lookup_key(text), '^0+([0-9]+)$', '$1')) }}
{% endmacro %}

{# A tract as the Census displays it, as in 301 or 3.01, with the suffix that a whole number leaves off. #}
{% macro with_tract_suffix(text) %}
    {{ return(onomast.substitute(text, '^ *([0-9]{1,4})(?:[.]0)? *$', '$1.00')) }}
{% endmacro %}

{# Whether a cell names a state or country, and not the pack's own country. #}
{% macro names_a_place(text) -%}
    {%- set words = onomast.words(text) -%}
    {%- set vague = onomast.pack().get('country', []) + onomast.pack().get('territories', []) + onomast.stand_ins() + ['NAN?', 'NULL', 'UN', 'ZZ', '[0-9 ]*', '.'] -%}
    coalesce(not {{ onomast.matches(words, '^(?:' ~ vague | join('|') ~ ')$') }}, false)
{%- endmacro %}

{# A postal code without its extension. Eight digits are a ZIP+4 that lost a zero. #}
{% macro without_extension(code, level) %}
    {% set short = '[0-9]{3,' ~ level.digits | int ~ '}' %}
    {% set extended = '^(' ~ short ~ ')[ +\u2013-]*[0-9]{' ~ level.extension | int ~ '}$' %}
    case
        when {{ onomast.matches(code, '^' ~ short ~ '$') }} then {{ code }}
        when {{ onomast.matches(code, extended) }} then {{ onomast.substitute(code, extended, '$1') }}
    end
{% endmacro %}

{#
    The whole code of a level whose codes begin with their parent's, from the code itself, with or
    without its leading zero, or from its own digits and the parent's whole code. Null otherwise.
#}
{% macro whole_code(code, level, parent_code=none, parent_digits=0) %}
    {% set digits = level.digits | int %}
    {% set own = digits - parent_digits | int %}
    case
        when {{ onomast.matches(code, '^[0-9]{' ~ (digits - 1) ~ ',' ~ digits ~ '}$') }} then lpad({{ code }}, {{ digits }}, '0')
        {% if parent_code %}
            when {{ onomast.matches(code, '^[0-9]{1,' ~ own ~ '}$') }} then {{ parent_code }} || lpad({{ code }}, {{ own }}, '0')
            when {{ onomast.matches(code, '^[0-9]{1,4}[.][0-9]{1,2}$') }} and {{ own }} = 6
                then {{ parent_code }} || lpad(split_part({{ code }}, '.', 1), 4, '0') || rpad(split_part({{ code }}, '.', 2), 2, '0')
        {% endif %}
    end
{% endmacro %}
