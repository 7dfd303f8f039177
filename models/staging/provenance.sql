{{ config(materialized='table') }}

{# `onomast run` adds what only it knows, as dataset -> setting -> value, with '' for the whole study. #}
{% set given = onomast.setting('provenance', {}) %}
{% set pack = onomast.pack() %}
{% set study = {'dbt_version': dbt_version, 'engine': target.type} %}
{% for name, value in onomast.study_settings().items() if value not in [none, [], {}] %}
    {% do study.update({name: value}) %}
{% endfor %}
{% do study.update({'pack': pack.get('name'), 'pack_title': pack.get('title'), 'by': study.get('by', [none])[0]}) %}
{% set rows = [] %}
{% for dataset, facts in dict(given, **{'': dict(study, **given.get('', {}))}).items() %}
    {% for name, value in facts.items() if value is not none %}
        {% do rows.append([dataset or none, name, value if value is string else tojson(value)]) %}
    {% endfor %}
{% endfor %}

select
    dataset,
    setting,
    value
from {{ onomast.text_rows(['dataset', 'setting', 'value'], rows) }} as facts
