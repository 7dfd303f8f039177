with compared as (
    select
        *,
        max(n) over (partition by dataset) as n_labelled
    from {{ ref('int_methods__compared') }}
),

classification as (
    select * from {{ ref('classification') }}
),

areas as (
    select * from {{ onomast.ranking_results() }} as results
    where kind = 'overall'
),

errors as (
    select
        dataset,
        method,
        avg(calibration_error) as calibration_error,
        sum(abs(predicted_share - true_share)) / 2 as share_error,
        max(true_share) as baseline_accuracy
    from classification
    group by dataset, method
),

-- Another tool wins if it scored every record and beats our best beyond noise.
-- Otherwise the simplest of our methods that is within noise of our best does.
contest as (
    select
        *,
        case
            when {{ onomast.is_compared('method') }} and n = n_labelled and log_loss_gap < 0 and not is_within_noise
                then log_loss_gap
            when is_simplest then 0
            else 99
        end as preference
    from compared
)

select
    contest.dataset,
    contest.method,
    contest.n,
    contest.log_loss,
    contest.brier,
    contest.accuracy,
    errors.baseline_accuracy,
    areas.auc as hand_till_auc,
    areas.low as hand_till_low,
    areas.high as hand_till_high,
    errors.calibration_error,
    errors.share_error,
    contest.log_loss_gap,
    contest.log_loss_gap_se,
    row_number() over (
        partition by contest.dataset order by contest.preference, contest.method
    ) = 1 as is_chosen
from contest
inner join errors on contest.dataset = errors.dataset and contest.method = errors.method
left join areas on contest.dataset = areas.dataset and contest.method = areas.method
