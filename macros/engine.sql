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

{# SQL as a literal, without the blank lines that Jinja leaves. #}
{% macro stored(sql) %}{{ return(onomast.literal(modules.re.sub('\\s*\n\\s*', '\n', sql))) }}{% endmacro %}
