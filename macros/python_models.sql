{# A Python model's table or, where Python models are off, no rows of the same columns. #}
{% macro python_result(name, columns) -%}
    {%- if onomast.setting('python_models') -%}
        {{ ref('onomast', name) }}
    {%- else -%}
        (
            select
                {%- for column, type in columns.items() %}
                cast(null as {{ type }}) as {{ column }},
                {%- endfor %}
                1 as is_absent
            where 1 = 0
        )
    {%- endif -%}
{%- endmacro %}

{#
    dbt_project.yml cannot see a user's vars, so a Python model is always enabled, and does nothing
    here when Python models are off. Only DuckDB runs them itself. On other engines `onomast run`
    has written the new table by now, and sets `hosted` to say so.
#}
{% materialization onomast_python, default, supported_languages=['python'] %}
    {% if not onomast.setting('python_models') %}
        {% call noop_statement('main', 'OFF') %}{% endcall %}
        {{ return({'relations': []}) }}
    {% endif %}

    {% set built = make_intermediate_relation(this).incorporate(type='table') %}
    {% if onomast.setting('hosted') %}
        {% call statement('main') %}{{ onomast.gather_statistics(built) or 'select 1' }}{% endcall %}
    {% elif target.type == 'duckdb' %}
        {% do drop_relation_if_exists(load_cached_relation(built)) %}
        {% call statement('main', language='python') -%}
            {{ create_table_as(false, built, compiled_code, 'python') }}
        {%- endcall %}
    {% else %}
        {{ exceptions.raise_compiler_error(
            'onomast: dbt runs our Python models on DuckDB only. Unset onomast_python_models, '
            ~ 'and use `onomast run --profile` for the whole study.'
        ) }}
    {% endif %}
    {% do onomast.swap_in(built) %}
    {{ return(onomast.finish_table()) }}
{% endmaterialization %}
