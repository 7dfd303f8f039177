{#
    A table of the pack, from its folder or its seed. Each of `texts` gives pack_<name>, and each of
    `numbers` n_<name>. So does each of `optional`, which is null where it is blank or absent.
#}
{% macro pack_table(table, texts, numbers=[], optional=[]) %}
    {% set columns = texts + numbers + optional %}
    {% set folder = onomast.pack_folder() %}
    {% set path = onomast.file_literal(folder ~ '/' ~ table ~ '.csv') %}
    {% set cells = [] %}
    {% if not folder %}
        {% set seed = onomast.pack_seed(table) %}
        {% do ref(seed) %}
        {# dbt takes the column of an empty seed for integers. #}
        {% set lines = 'cast(lines as ' ~ dbt.type_string() ~ ')' %}
        {% set rows %}
            (
                select {{ onomast.cells('line') }} as cells
                from (
                    select {{ onomast.each_piece(lines, "';'") }} as line
                    from {{ onomast.seed_rows(seed) }} as seed
                    where {{ lines }} <> ''
                ) as seed_lines
                {{ onomast.fence() }}
            )
        {% endset %}
        {% for _ in columns %}
            {% do cells.append(onomast.element('cells', loop.index)) %}
        {% endfor %}
    {% elif execute and run_query('select 1 from glob(' ~ path ~ ')').rows %}
        {% set rows = onomast.csv_rows(path) %}
        {% set present = onomast.column_names(rows) if optional else columns %}
        {% for column in columns %}
            {% do cells.append("coalesce(" ~ onomast.identifier(column) ~ ", '')" if column in present else 'null') %}
        {% endfor %}
    {% else %}
        {% set rows = '(select 1 where false)' %}
        {% do cells.extend(['null'] * columns | length) %}
    {% endif %}

    select
        {% for column in columns %}
            {% if loop.index <= texts | length %}
                cast({{ cells[loop.index0] }} as {{ dbt.type_string() }}) as pack_{{ column }}
            {% else %}
                cast(nullif({{ cells[loop.index0] }}, '') as {{ onomast.type_double() }}) as n_{{ column }}
            {% endif %}
            {{ ',' if not loop.last }}
        {% endfor %}
    from {{ rows }} as pack_rows
{% endmacro %}

{# A seed's rows. DuckDB reads the file itself, so there `dbt run` needs no `dbt seed`. #}
{% macro seed_rows(seed) %}
    {% if target.type != 'duckdb' %}
        {{ return(ref(seed)) }}
    {% endif %}
    {% for node in graph.get('nodes', {}).values() if node.resource_type == 'seed' and node.name == seed %}
        {{ return(onomast.csv_rows(onomast.file_literal(node.root_path ~ '/' ~ node.original_file_path))) }}
    {% endfor %}
    {% if execute %}
        {{ exceptions.raise_compiler_error('There is no seed ' ~ seed ~ '. Make it with `onomast pack seeds`.') }}
    {% endif %}
{% endmacro %}

{% macro csv_rows(path) -%}
    read_csv({{ path }}, header = true, all_varchar = true, delim = ',', quote = '"', escape = '"', hive_partitioning = false)
{%- endmacro %}

{# DuckDB takes * ? and [ in a path for wildcards. #}
{% macro file_literal(path) %}
    {{ return(onomast.literal(modules.re.sub('([*?[])', '[\\1]', path))) }}
{% endmacro %}
