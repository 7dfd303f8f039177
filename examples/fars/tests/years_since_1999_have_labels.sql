-- A year from 2019 on whose Race file is missing would have only Hispanic labels.
select crash_year
from {{ ref('stg_fars__people') }}
where crash_year >= 1999 and is_dead
group by crash_year
having count(*) filter (where race_ethnicity != 'hispanic') = 0
