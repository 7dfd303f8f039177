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

{# A line with | between cells, as an array; and the array's nth cell, from 1, or null past its end. #}
{% macro cells(line) %}{{ return(adapter.dispatch('cells', 'onomast')(line)) }}{% endmacro %}
{% macro default__cells(line) %}string_to_array({{ line }}, '|'){% endmacro %}
{% macro element(cells, n) %}{{ return(adapter.dispatch('element', 'onomast')(cells, n)) }}{% endmacro %}
{% macro default__element(cells, n) %}{{ cells }}[{{ n }}]{% endmacro %}

{# Text to join on, and the condition for two of them, by which a null matches a null. #}
{% macro join_key(text) %}{{ return(adapter.dispatch('join_key', 'onomast')(text)) }}{% endmacro %}
{% macro default__join_key(text) %}{{ text }}{% endmacro %}
{% macro same_key(left, right) %}{{ return(adapter.dispatch('same_key', 'onomast')(left, right)) }}{% endmacro %}
{% macro default__same_key(left, right) %}{{ left }} is not distinct from {{ right }}{% endmacro %}

{# Ends a CTE whose columns are dear, so that the engine does not repeat them at each use. #}
{% macro fence() %}{{ return(adapter.dispatch('fence', 'onomast')()) }}{% endmacro %}
{% macro default__fence() %}{% endmacro %}

{# Ends a dear CTE that is mentioned several times, so that the engine plans and runs it once. #}
{% macro computed_once() %}{{ return(adapter.dispatch('computed_once', 'onomast')()) }}{% endmacro %}
{% macro default__computed_once() %}{% endmacro %}

{#
    A query for the rows that `start` becomes in `n` steps. A step passes them through the select
    lists `layers`, adds 1 to their column `step`, and keeps those for which `kept` holds.
#}
{% macro iterate(start, layers, n, kept='true') %}{{ return(adapter.dispatch('iterate', 'onomast')(start, layers, n, kept)) }}{% endmacro %}
{% macro default__iterate(start, layers, n, kept) %}
    with recursive states as (
        {{ start }}
        union all
        select * from ({{ onomast.nested('states', layers, 'step < ' ~ n) }}) as stepped where {{ kept }}
    )

    select * from states where step = {{ n }}
{% endmacro %}

{# A query that stands for one step of a user's question. `query` is the step with the CTEs that it reads. #}
{% macro stored_step(name, step, query) %}{{ return(adapter.dispatch('stored_step', 'onomast')(name, step, query)) }}{% endmacro %}
{% macro default__stored_step(name, step, query) %}{{ step }}{% endmacro %}

{# exp(x), with 0 where that underflows. #}
{% macro floored_exp(x) %}{{ return(adapter.dispatch('floored_exp', 'onomast')(x)) }}{% endmacro %}
{% macro default__floored_exp(x) %}exp({{ x }}){% endmacro %}

{# A number as a double: engines read a bare 0.9 as a decimal. #}
{% macro number(x) %}cast({{ x | float }} as {{ onomast.type_double() }}){% endmacro %}

{# For a CTE that is cheaper to compute at each use than to store. #}
{% macro not_materialized() %}{{ return(adapter.dispatch('not_materialized', 'onomast')()) }}{% endmacro %}
{% macro default__not_materialized() %}not materialized{% endmacro %}

{# Case mapping for every script. #}
{% macro upper(text) %}{{ return(adapter.dispatch('change_case', 'onomast')('upper', text)) }}{% endmacro %}
{% macro lower(text) %}{{ return(adapter.dispatch('change_case', 'onomast')('lower', text)) }}{% endmacro %}
{% macro default__change_case(function, text) %}{{ function }}({{ text }}){% endmacro %}

{# Text or a number as a double; null if it is neither. A failed cast would quote the value. #}
{% macro to_number(value) -%}
    {%- set text = 'trim(cast(' ~ value ~ ' as ' ~ dbt.type_string() ~ '))' -%}
    case
        when {{ onomast.matches(text, '^[+-]?([0-9]{1,100}[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-2]?[0-9]{1,2})?$') }}
            then cast({{ text }} as {{ onomast.type_double() }})
    end
{%- endmacro %}

{# A row's position from 1, in the order that the engine reads the rows. #}
{% macro row_position(partition=none) -%}
    cast(row_number() over (
        {{ 'partition by ' ~ partition if partition }} {{ adapter.dispatch('row_order', 'onomast')() }}
    ) as bigint)
{%- endmacro %}
{% macro default__row_order() %}{% endmacro %}

{# A column in a type that min() takes, as a UUID is not: an integer as it is, and all else as text. #}
{% macro ordered(relation, header) %}
    {% set column = onomast.identifier(header) %}
    {% set found = adapter.get_column_schema_from_query('select ' ~ column ~ ' from ' ~ relation ~ ' as header limit 0') %}
    {% set is_integer = execute and modules.re.search('(?i)int(eger)?(_type)?$', found[0].dtype) %}
    {{ return(column if is_integer else 'cast(' ~ column ~ ' as ' ~ dbt.type_string() ~ ')') }}
{% endmacro %}

{# A reference model to join to. An engine with many workers sends each a copy. #}
{% macro lookup(name) %}{{ return(adapter.dispatch('lookup', 'onomast')(ref('onomast', name))) }}{% endmacro %}
{% macro default__lookup(relation) %}{{ relation }}{% endmacro %}

{# An integer that changes with any cell of the row that has this alias. #}
{% macro row_hash(alias) %}{{ return(adapter.dispatch('row_hash', 'onomast')(alias)) }}{% endmacro %}
{% macro default__row_hash(alias) %}hash({{ alias }}){% endmacro %}

{# What to run before each model; may be empty. #}
{% macro session_settings() %}{{ return(adapter.dispatch('session_settings', 'onomast')()) }}{% endmacro %}
{% macro default__session_settings() %}{% endmacro %}

{# What to run on a new table, for the planner; may be empty. #}
{% macro gather_statistics(relation) %}{{ return(adapter.dispatch('gather_statistics', 'onomast')(relation)) }}{% endmacro %}
{% macro default__gather_statistics(relation) %}{% endmacro %}

{# Leaves the model's table with the rows of `changes`, which goes, and those of its own, as `kept`, that `is_current`. #}
{% macro apply_changes(changes, is_current) %}
    {% do adapter.dispatch('apply_changes', 'onomast')(changes, is_current) %}
{% endmacro %}
{% macro default__apply_changes(changes, is_current) %}
    {% call statement() %}
        delete from {{ this }} as kept where not {{ is_current }};
        insert into {{ this }} select * from {{ changes }};
        drop table {{ changes }}
    {% endcall %}
{% endmacro %}

{#
    Replaces a table's rows, keeping its grants and the views on it. After a truncate, a reader whose
    snapshot is older would see none.
#}
{% macro refill(table, source) %}{{ return(adapter.dispatch('refill', 'onomast')(table, source)) }}{% endmacro %}
{% macro default__refill(table, source) -%}
    delete from {{ table }}; insert into {{ table }} select * from {{ source }}
{%- endmacro %}

{# Inserts a seed's rows. #}
{% macro load_seed(model, rows) %}{{ return(adapter.dispatch('load_seed', 'onomast')(model, rows)) }}{% endmacro %}
{% macro default__load_seed(model, rows) %}{{ return(dbt.load_csv_rows(model, rows)) }}{% endmacro %}
