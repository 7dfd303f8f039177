{# What `onomast run --profile` asks of a relation before it chooses the columns. It reads the log. #}

{% macro inspect_columns(relation, columns) %}
    {% do onomast.log_rows(onomast.judged_columns(onomast.sampled_cells(relation, columns))) %}
{% endmacro %}

{% macro inspect_places(relation, roles) %}
    {% do onomast.log_rows(onomast.place_findings(relation, roles, onomast.assumed_place(onomast.setting('assume')))) %}
{% endmacro %}

{% macro log_rows(query) %}
    {% do run_query(onomast.session_settings()) if onomast.session_settings() %}
    {% set rows = [] %}
    {% for row in run_query(query).rows %}
        {% set cells = [] %}
        {% for cell in row %}{% do cells.append(cell if cell is string else cell | float) %}{% endfor %}
        {% do rows.append(cells) %}
    {% endfor %}
    {% do log(tojson(rows), info=true) %}
{% endmacro %}
