{# Everything that engines spell differently. The defaults are DuckDB's. #}

{% macro type_double() %}{{ return(adapter.dispatch('type_double', 'onomast')()) }}{% endmacro %}
{% macro default__type_double() %}double precision{% endmacro %}

{# Any text as a string literal. #}
{% macro literal(text) %}{{ return(adapter.dispatch('literal', 'onomast')(text | string)) }}{% endmacro %}
{% macro default__literal(text) %}'{{ text | replace("'", "''") }}'{% endmacro %}

{# Any header as a column's name. #}
{% macro identifier(name) %}{{ return(adapter.dispatch('identifier', 'onomast')(name | string)) }}{% endmacro %}
{% macro default__identifier(name) %}"{{ name | replace('"', '""') }}"{% endmacro %}

{# Patterns keep to what RE2, Postgres and Java share: no backslash and no lookaround. #}
{% macro matches(text, pattern) %}
    {{ return(adapter.dispatch('matches', 'onomast')(text, onomast.literal(pattern))) }}
{% endmacro %}
{% macro default__matches(text, pattern) %}regexp_matches({{ text }}, {{ pattern }}){% endmacro %}

{# Replaces every match. In the replacement, $1 is the first bracket. #}
{% macro substitute(text, pattern, replacement='') %}
    {{ return(adapter.dispatch('substitute', 'onomast')(text, onomast.literal(pattern), replacement)) }}
{% endmacro %}
{% macro default__substitute(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ pattern }}, {{ onomast.literal(replacement | replace('$', '\\')) }}, 'g')
{%- endmacro %}

{# In a select list: one row for each piece of the text between separators. #}
{% macro each_piece(text, separator) %}
    {{ return(adapter.dispatch('each_piece', 'onomast')(text, separator)) }}
{% endmacro %}
{% macro default__each_piece(text, separator) %}unnest(string_to_array({{ text }}, {{ separator }})){% endmacro %}

{# In a select list: one row for each integer from low to high, where low <= high. #}
{% macro each_integer(low, high) %}
    {{ return(adapter.dispatch('each_integer', 'onomast')(low, high)) }}
{% endmacro %}
{% macro default__each_integer(low, high) %}unnest(generate_series({{ low }}, {{ high }})){% endmacro %}

{# The nth cell of a line, from 1, with | between cells. #}
{% macro cell(line, n) %}{{ return(adapter.dispatch('cell', 'onomast')(line, n)) }}{% endmacro %}
{% macro default__cell(line, n) %}split_part({{ line }}, '|', {{ n }}){% endmacro %}

{# Ends a CTE whose columns are dear, so that the engine does not repeat them at each use. #}
{% macro fence() %}{{ return(adapter.dispatch('fence', 'onomast')()) }}{% endmacro %}
{% macro default__fence() %}{% endmacro %}

{# Postgres raises on underflow, here or when the result is squared. A null stays null. #}
{% macro floored_exp(x) -%}
    case when ({{ x }}) < -200 then 0 else exp({{ x }}) end
{%- endmacro %}

{# A number as a double: engines read a bare 0.9 as a decimal. #}
{% macro number(x) %}cast({{ x | float }} as {{ onomast.type_double() }}){% endmacro %}

{# For a CTE that is cheaper to compute at each use than to store. #}
{% macro not_materialized() %}{{ return(adapter.dispatch('not_materialized', 'onomast')()) }}{% endmacro %}
{% macro default__not_materialized() %}not materialized{% endmacro %}
