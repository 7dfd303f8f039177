{# What the command and the API need, to run our SQL without starting dbt. #}

{# They keep what read_places would find in DuckDB's variables. #}
{% macro engine_reading() %}
    {{ return({'is_displayed': "getvariable('is_displayed')", 'assumed': "getvariable('assumed')::varchar"}) }}
{% endmacro %}

{# The sets of place roles that have queries of their own, leanest first. The last has every role. #}
{% macro engine_places() %}
    {% set levels = onomast.levels() | list %}
    {% set every = onomast.place_roles() | select('in', levels + ['place'] + ['address', 'country'] * ('zip' in levels)) | list %}
    {% set sets = [] %}
    {% for roles in [['zip'], ['zip', 'county', 'state']] if roles | reject('in', levels) | list == [] %}
        {% do sets.append(roles) %}
    {% endfor %}
    {{ return(sets + [every]) }}
{% endmacro %}

{# SQL as a literal, without comments or the blank lines that Jinja leaves. Its own literals stay whole. #}
{% macro stored(sql) %}
    {{ return(onomast.literal(modules.re.sub("('[^']*')|--.*| *(\n)\\s*", '\\1\\2', sql))) }}
{% endmacro %}

{# One of some texts. The command takes it as an enum, which is written ten times as fast. #}
{% macro as_enum(text, texts) %}
    {{ return('cast(' ~ text ~ ' as enum(' ~ onomast.literals(texts | unique) ~ '))' if onomast.setting('engine') else text) }}
{% endmacro %}

{# The same for a column of the model's own table, as a hook. #}
{% macro make_enum(column) %}
    {% if onomast.setting('engine') %}
        create type {{ column }}_texts as enum (select distinct {{ column }} from {{ this }} order by 1);
        alter table {{ this }} alter {{ column }} type {{ column }}_texts
    {% endif %}
{% endmacro %}
