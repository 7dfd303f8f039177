select * from {{ ref('disparities') }}
where
    low > estimate
    or high < estimate
    or gap_low > gap
    or gap_high < gap
    or (level is not null and estimate is not null and (low is null or high is null))
    or (level is not null and is_recommended and (low < 0 or high > 1))
