{# These take the place of dbt's own macros, for this package's nodes only. #}

{#
    dbt looks for a name in the user's project first, so a model of theirs named `calibration`
    would stand in for ours. Only the staged relation and a pack's seeds may be theirs.
#}
{% macro ref() %}
    {% set is_open = varargs | length > 1 or varargs[0].startswith('onomast_') or model.name == 'stg_onomast__records' %}
    {{ return(builtins.ref(*(varargs if is_open else ['onomast', varargs[0]]), **kwargs)) }}
{% endmacro %}

{% macro load_csv_rows(model, agate_table) %}
    {{ return(onomast.load_seed(model, agate_table)) }}
{% endmacro %}

{# dbt finds this only where onomast is the root project. A DuckDB file is then ours alone. #}
{% macro default__generate_schema_name(custom_schema_name, node) -%}
    {{ var('onomast_schema', target.schema ~ ('' if target.type == 'duckdb' else '_onomast')) }}
{%- endmacro %}
