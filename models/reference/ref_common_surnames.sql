select
    name_key,
    n_people
from {{ ref('ref_names') }}
where kind = 'last' and n_people >= 2000
