select
    crash_year,
    count(*) as n_people,
    count(*) filter (where is_dead) as n_dead,
    count(race_ethnicity) as n_labelled,
    count(*) filter (where has_unknown_origin) as n_unknown_origin
from {{ ref('stg_fars__people') }}
group by crash_year
order by crash_year
