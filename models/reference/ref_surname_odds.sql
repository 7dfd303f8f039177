{# The bearers that a list may have missed. #}
{% set rare = 20 %}

with listed as (
    select * from {{ ref('ref_names') }}
    where kind in ('first', 'last') and n_people > 0
)

select
    name_key,
    (sum(case when kind = 'last' then n_people else 0 end) + {{ rare }})
    / (sum(case when kind = 'first' then n_people else 0 end) + {{ rare }}) as odds
from listed
where
    exists (
        select 1 from listed as firsts
        where firsts.kind = 'first'
    )
group by name_key
