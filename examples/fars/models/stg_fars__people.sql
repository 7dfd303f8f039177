{{ config(materialized='external', location='fars_people.parquet') }}

{% set key = ['st_case', 'veh_no', 'per_no'] %}
{% set details = ['state', 'county', 'age', 'sex', 'per_typ', 'inj_sev', 'hour', 'drinking'] %}

with people as (
    select * from {{ fars_file('person', key + details + ['race', 'hispanic']) }}
),

-- Race is in the Person file until 2018. From 2019 the Race file has a row for each race named.
race_codes as (
    select crash_year, st_case, veh_no, per_no, race from people
    where crash_year <= 2018
    union all
    select crash_year, st_case, veh_no, per_no, race
    from {{ fars_file('race', key + ['race'], required=false) }}
    where crash_year >= 2019
),

-- 0 is not dead, 96 redacted and 99 unknown.
races as (
    select
        crash_year,
        st_case,
        veh_no,
        per_no,
        case
            when count(distinct race) > 1 then 'other'
            when min(race) = 1 then 'white'
            when min(race) = 2 then 'black'
            when
                min(race) in (3, 4, 5, 6, 7, 18, 19, 28, 38, 48, 58, 68, 78, 97, 98)
                or min(race) between 201 and 298 then 'other'
            else 'code ' || min(race)
        end as race_group
    from race_codes
    where race not in (0, 96, 99)
    group by crash_year, st_case, veh_no, per_no
),

decoded as (
    select
        *,
        -- FARS has its own codes for Puerto Rico and the Virgin Islands.
        printf('%02d', case state when 43 then 72 when 52 then 78 else state end) as state_code,
        -- 0 is not dead, 97 redacted and 99 unknown.
        case when hispanic between 1 and 6 then true when hispanic = 7 then false end as is_hispanic
    from people
    left join races using (crash_year, st_case, veh_no, per_no)
)

select
    concat_ws('-', crash_year, st_case, veh_no, per_no) as person_id,
    concat_ws('-', crash_year, st_case) as crash_id,
    crash_year,
    state_code as state,
    case
        -- Puerto Rico's "county" 72 is the whole island: the municipio was not given.
        when state_code = '72' and county = 72 then null
        -- The pack has no counts for the Virgin Islands.
        when state_code = '78' then null
        when county between 1 and 996 then state_code || printf('%03d', county)
    end as county,
    -- Unknown age was 99 until 2008, and has been 998 or 999 since.
    case when age < case when crash_year <= 2008 then 99 else 998 end then age end as age,
    case sex when 1 then 'M' when 2 then 'F' end as sex,
    case
        when per_typ = 1 then 'driver'
        when per_typ in (2, 9) then 'passenger'
        when per_typ = 5 then 'pedestrian'
        when per_typ in (6, 7) then 'cyclist'
        -- 88 is not reported, and 99 unknown.
        when per_typ < 88 then 'other'
    end as person_type,
    case when hour <= 24 then hour % 24 end as crash_hour,
    case drinking when 0 then false when 1 then true end as was_drinking,
    inj_sev = 4 as is_dead,
    case when is_hispanic then 'hispanic' else race_group end as race_ethnicity,
    race_group is not null and is_hispanic is null as has_unknown_origin
from decoded
