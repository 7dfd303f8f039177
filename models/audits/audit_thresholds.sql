{% set columns = [] %}
{% for name, value in onomast.thresholds().items() %}
    {% do columns.append(onomast.number(value) ~ ' as ' ~ name) %}
{% endfor %}

select {{ columns | join(', ') }}
