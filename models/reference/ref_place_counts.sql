{% set columns = ['level', 'code', 'parent_level', 'parent_code'] %}

select
    pack_level as place_level,
    pack_code as code,
    {% for g in onomast.table_groups() %}
        n_{{ g }},
    {% endfor %}
    pack_level || ':' || pack_code as place_id,
    nullif(pack_parent_level || ':' || pack_parent_code, ':') as parent_id
from ({{ onomast.pack_table('places', columns, onomast.table_groups()) }}) as places
