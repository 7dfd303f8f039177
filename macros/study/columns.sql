{# A setting that is a list, though one value may be given bare. #}
{% macro listed(name) %}
    {% set value = onomast.setting(name) or [] %}
    {{ return([value] if value is string or value is number else value) }}
{% endmacro %}

{# The outcomes, controls or features: each one's header, its alias in staging, and any type given. #}
{% macro study_columns(kind) %}
    {% set columns = [] %}
    {% for given in onomast.listed(kind) %}
        {% set typed = modules.re.fullmatch('(?s)(.+):(' ~ onomast.spec().types | join('|') ~ ')', given | string) %}
        {% do columns.append({
            'name': typed.group(1) if typed else given | string,
            'alias': kind[:-1] ~ '_' ~ loop.index,
            'type': typed.group(2) if typed else none,
        }) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# Other tools' probabilities: the prefix of their headers, their alias in staging, and their name as a method. #}
{% macro compared_tools() %}
    {% set taken = onomast.competing_methods() + ['birdie', 'birdie_me', 'raked', ''] %}
    {% set tools = [] %}
    {% for prefix in onomast.listed('compare') %}
        {% set name = prefix.rstrip('_ .-') %}
        {% set name = name ~ '_external_' ~ loop.index if name in taken else name %}
        {% do taken.append(name) %}
        {% do tools.append({'prefix': prefix, 'alias': 'compare_' ~ loop.index, 'name': name}) %}
    {% endfor %}
    {{ return(tools) }}
{% endmacro %}

{# The method that the user's settings call for; none leaves the choice to the labels. #}
{% macro named_method() %}
    {% set method = onomast.setting('method') %}
    {% set allowed = onomast.competing_methods() if onomast.setting('python_models') else onomast.methods() | list %}
    {% if method and method not in allowed %}
        {{ onomast.refuse('A study cannot rest on the method "' ~ method ~ '". Use one of ' ~ allowed | join(', ') ~ '.') }}
    {% endif %}
    {{ return('raked' if onomast.setting('rake_to') else 'learned' if onomast.setting('model') else method) }}
{% endmacro %}
