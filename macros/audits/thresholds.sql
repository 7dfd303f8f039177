{# What the checks and the verdicts ask of a study. Each is the var onomast_<name>. #}
{% macro thresholds() %}
    {% set thresholds = {} %}
    {% for name in onomast.spec().ranges if name.startswith('min_') and name != 'min_cell' %}
        {% do thresholds.update({name: onomast.setting(name) | float}) %}
    {% endfor %}
    {{ return(thresholds) }}
{% endmacro %}
