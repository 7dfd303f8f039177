{# Where PostgreSQL differs from the defaults in dialect.sql. #}

{# An E string means the same whatever standard_conforming_strings is set to. #}
{% macro postgres__literal(text) -%}
    cast(E'{{ text | replace('\\', '\\\\') | replace("'", "''") }}' as text)
{%- endmacro %}

{% macro postgres__matches(text, pattern) %}(({{ text }}) ~ {{ pattern }}){% endmacro %}

{# The database's own locale may know only ASCII, or have a rule of its own for I. #}
{% macro postgres__change_case(function, text) -%}
    ({{ function }}(({{ text }}) collate "und-x-icu") collate "default")
{%- endmacro %}

{% macro postgres__each_integer(low, high) %}generate_series({{ low }}, {{ high }}){% endmacro %}

{# Only plain equality is joined by hashing. #}
{% macro postgres__join_key(text) %}coalesce({{ text }}, ''){% endmacro %}
{% macro postgres__same_key(left, right) %}{{ left }} = {{ right }}{% endmacro %}

{% macro postgres__fence() %}offset 0{% endmacro %}

{% macro postgres__row_hash(alias) %}hash_record_extended({{ alias }}, 0){% endmacro %}

{#
    Row counts that are guessed through many CTEs come out as 1, and a nested loop then takes
    hours. JIT spends longer on our wide expressions than it saves.
#}
{% macro postgres__session_settings() -%}
    set enable_nestloop = off; set jit = off; set work_mem = '64MB'
{%- endmacro %}

{% macro postgres__gather_statistics(relation) %}analyze {{ relation }}{% endmacro %}

{# Postgres raises on underflow, here or when the result is squared. A null stays null. #}
{% macro postgres__floored_exp(x) -%}
    case when ({{ x }}) < -200 then 0 else exp({{ x }}) end
{%- endmacro %}
