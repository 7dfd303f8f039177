{# Every setting and role of a study, by name. One that `spec` does not allow stops the build. #}
{% macro study_settings() %}
    {% set spec = onomast.spec() %}
    {% set settings = {'python_models': onomast.setting('python_models')} %}
    {% for name in spec.roles + spec.defaults | reject('eq', 'ignore') | list %}
        {% set is_list = spec.defaults.get(name) == [] and name != 'benchmarks' %}
        {% set value = onomast.listed(name) if is_list else onomast.setting(name) %}
        {% if name in spec.choices and value not in spec.choices[name] + [none] %}
            {{ onomast.refuse('onomast_' ~ name ~ ' takes one of ' ~ spec.choices[name] | join(', ') ~ '.') }}
        {% endif %}
        {% for number in (value if is_list else [value]) if name in spec.ranges %}
            {% set least, most = spec.ranges[name] %}
            {% if not least <= number | float(-1) <= most %}
                {{ onomast.refuse('onomast_' ~ name ~ ' must be a number of ' ~ least ~ (' to 1.' if most == 1 else ' or more.')) }}
            {% endif %}
        {% endfor %}
        {% do settings.update({name: value}) %}
    {% endfor %}
    {{ return(settings) }}
{% endmacro %}
