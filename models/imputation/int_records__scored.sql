{% set records = ref('stg_onomast__records') %}
{% set columns = onomast.column_names(records) %}
{% set given = columns | select('in', onomast.name_roles() + onomast.place_roles()) | list %}
{% set roles = dict(zip(given, given)) %}
{% set scores = onomast.methods() | list + ['after_place', 'after_last', 'after_first'] %}

with {{ onomast.score(records, roles, onomast.methods() | list, steps=true) }}

select
    {% for column in columns if column not in roles %}
        {{ onomast.identifier(column) }},
    {% endfor %}
    {{ onomast.evidence_columns() }},
    {% for name in scores %}
        {% for g in onomast.groups() %}
            onomast_p_{{ name }}_{{ g }} as p_{{ name }}_{{ g }},
        {% endfor %}
    {% endfor %}
    onomast_name_match as name_match,
    onomast_place_match as place_match
from posteriors
