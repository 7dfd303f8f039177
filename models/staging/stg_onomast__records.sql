{% set relation = onomast.setting('relation') or onomast.seed_rows('onomast_demo_records') %}
{% set named = {} %}
{% for role in onomast.name_roles() + onomast.place_roles() %}
    {% do named.update({role: onomast.setting(role)}) %}
{% endfor %}

select
    {% for role, column in onomast.find_roles(relation, named).items() %}
        cast({{ onomast.identifier(column) }} as {{ dbt.type_string() }}) as {{ role }},
    {% endfor %}
    'records' as dataset,
    row_number() over () as record_id
from {{ relation }} as records
