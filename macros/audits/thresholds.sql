{# What the checks and the verdicts ask of a study. Each is the var onomast_<name>. #}
{% macro thresholds() %}
    {% set thresholds = {} %}
    {% for name, default in {
        'min_labels': 500,
        'min_group_labels': 30,
        'min_group_share': 0.01,
        'min_name_match': 0.6,
        'min_place_match': 0.7,
    }.items() %}
        {% set value = onomast.setting(name) %}
        {% set value = default if value is none else value | float(-1) %}
        {% if not value >= 0 %}
            {{ onomast.refuse('onomast_' ~ name ~ ' must be a number of zero or more.') }}
        {% endif %}
        {% do thresholds.update({name: value}) %}
    {% endfor %}
    {{ return(thresholds) }}
{% endmacro %}
