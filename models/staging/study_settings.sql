{{ config(materialized='table') }}

{% set columns = {'compare': onomast.compared_tools()} %}
{% for kind in ['outcomes', 'controls', 'features'] %}
    {% do columns.update({kind: onomast.study_columns(kind)}) %}
{% endfor %}
{% set settings = dict(
    onomast.study_settings(), manifest=onomast.pack(), groups=onomast.groups(), columns=columns,
    base_method=onomast.base_method()
) %}

select {{ onomast.literal(tojson(settings)) }} as settings
