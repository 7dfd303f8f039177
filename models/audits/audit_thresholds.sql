select
    {% for name, value in onomast.thresholds().items() %}
        {{ onomast.number(value) }} as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
