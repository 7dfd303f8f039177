{# Where Spark differs from the defaults in dialect.sql. #}

{% macro spark__type_double() %}double{% endmacro %}

{# Spark replaces ${name} anywhere in a statement, before it reads the strings. #}
{% macro spark__literal(text) -%}
    '{{ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\{') }}'
{%- endmacro %}

{% macro spark__identifier(name) %}`{{ name | replace('`', '``') }}`{% endmacro %}

{# Java's $ also matches before a last line break, and its dot stops at more than one kind. #}
{% macro java_pattern(literal) -%}
    '(?d){{ modules.re.sub("[$](?=[|)]|'$)", '\\\\\\\\z', literal[1:]) }}
{%- endmacro %}

{% macro spark__matches(text, pattern) %}regexp_like({{ text }}, {{ onomast.java_pattern(pattern) }}){% endmacro %}

{% macro spark__substitute(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ onomast.java_pattern(pattern) }}, {{ onomast.literal(replacement) }})
{%- endmacro %}

{% macro spark__each_piece(text, separator) -%}
    explode(split({{ text }}, '\\Q' || {{ separator }}))
{%- endmacro %}

{% macro spark__cells(line) %}split({{ line }}, '[|]', -1){% endmacro %}

{% macro spark__element(cells, n) %}try_element_at({{ cells }}, {{ n }}){% endmacro %}

{% macro spark__each_integer(low, high) %}explode(sequence({{ low }}, {{ high }})){% endmacro %}

{% macro spark__not_materialized() %}{% endmacro %}

{# Spark copies a CTE into each mention of it, unless it is not deterministic. This sort moves no row. #}
{% macro spark__computed_once() %}sort by spark_partition_id(){% endmacro %}

{# Each CTE of a chain takes the analyser a pass or two, and scoring a cell of several people needs over 100. #}
{% macro spark__session_settings() %}set spark.sql.analyzer.maxIterations = 1000{% endmacro %}

{# Spark has no recursion before 4.1, so the steps are written out. #}
{% macro spark__iterate(start, layers, n, kept) %}
    with states_0 as ({{ start }})
    {% for step in range(n) %}
        , states_{{ step + 1 }} as (select * from ({{ onomast.nested('states_' ~ step, layers) }}) as stepped where {{ kept }})
    {% endfor %}
    select * from states_{{ n }}
{% endmacro %}

{# One plan for a whole question would copy the scoring hundreds of times, so each step gets a table beside the model. #}
{% macro spark__stored_step(name, step, query) %}
    {% if not execute or flags.WHICH not in ['run', 'build', 'retry'] %}{{ return(step) }}{% endif %}
    {% set table = this.replace_path(identifier=this.identifier ~ '__' ~ name) %}
    {% do [run_query('drop table if exists ' ~ table), run_query('create table ' ~ table ~ ' using parquet as ' ~ query)] %}
    {{ return('select * from ' ~ table) }}
{% endmacro %}

{% macro spark__row_order() %}order by monotonically_increasing_id(){% endmacro %}

{% macro spark__lookup(relation) %}(select /*+ broadcast(pack) */ * from {{ relation }} as pack){% endmacro %}

{# xxhash64 skips a null, and so would miss a name that moves to an empty column. #}
{% macro spark__row_hash(alias) %}xxhash64(to_json(struct({{ alias }}.*))){% endmacro %}

{# Rows cannot be deleted from Parquet. #}
{% macro spark__apply_changes(changes, is_current) %}
    {% call statement() %}insert into {{ changes }} select * from {{ this }} as kept where {{ is_current }}{% endcall %}
    {% do onomast.swap_in(changes) %}
{% endmacro %}

{% macro spark__refill(table, source) %}insert overwrite {{ table }} select * from {{ source }}{% endmacro %}

{# dbt-spark's session method does not escape a seed's quotes, and writes a null as 'None'. #}
{% macro spark__load_seed(model, rows) %}
    {% set insert %}
        insert into {{ this }} values
        {% for row in rows %}
            (
                {%- for cell in row -%}
                    {%- set name = rows.column_names[loop.index0] -%}
                    {%- set type = model.config.column_types.get(name) or adapter.convert_type(rows, loop.index0) -%}
                    cast({{ 'null' if cell is none else onomast.spark__literal(cell | string) }} as {{ type }}){{ ',' if not loop.last }}
                {%- endfor -%}
            ){{ ',' if not loop.last }}
        {% endfor %}
    {% endset %}
    {% do adapter.add_query(insert, abridge_sql_log=true) if rows | length %}
    {{ return('') }}
{% endmacro %}
