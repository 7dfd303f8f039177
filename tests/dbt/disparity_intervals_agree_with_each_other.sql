-- Estimators give each variance and covariance separately. If they are consistent, a gap reaches no
-- further than its two terms together, and no less far than the difference of their reaches.
with disparities as (
    select * from {{ ref('disparities') }}
),

reaches as (
    select
        own.*,
        own.estimate - own.low as own_below,
        own.high - own.estimate as own_above,
        base.estimate - base.low as base_below,
        base.high - base.estimate as base_above,
        1e-6 * (1 + abs(own.estimate) + abs(base.estimate)) as slack
    from disparities as own
    inner join disparities as base
        on
            own.dataset = base.dataset
            and own.outcome = base.outcome
            and own.estimator = base.estimator
            and own.level is not distinct from base.level
            and own.stratum is not distinct from base.stratum
            and own.reference_group = base.group_name
)

select * from reaches
where
    (
        group_name != reference_group
        and (
            gap - gap_low not between abs(own_below - base_above) - slack and own_below + base_above + slack
            or gap_high - gap not between abs(own_above - base_below) - slack and own_above + base_below + slack
        )
    )
    -- An infinite reach, or a missing one for a rate, would slip through those comparisons.
    or high - low > 1e300
    or (level is not null and estimate is not null and (low is null or high is null))
    or (level is not null and is_recommended and (low < 0 or high > 1))
