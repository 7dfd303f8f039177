with confusion as (
    select * from {{ ref('confusion') }}
),

calibration as (
    select * from {{ ref('calibration') }}
),

truths as (
    select
        dataset,
        method,
        true_group as group_name,
        cast(sum(n) as bigint) as n,
        sum(weight) as members,
        sum(case when predicted_group = true_group then weight else 0 end) as hits
    from confusion
    group by dataset, method, true_group
),

guesses as (
    select
        dataset,
        method,
        predicted_group as group_name,
        cast(sum(n) as bigint) as n_predicted,
        sum(weight) as guessed,
        sum(case when predicted_group != true_group then weight else 0 end) as false_alarms
    from confusion
    group by dataset, method, predicted_group
),

-- Shares come from the probabilities themselves, and not from the largest of them.
shares as (
    select
        dataset,
        method,
        group_name,
        sum(weight * mean_predicted) / nullif(sum(weight), 0) as predicted_share,
        sum(weight * observed_share) / nullif(sum(weight), 0) as true_share,
        sum(weight * abs(mean_predicted - observed_share))
        / nullif(sum(weight), 0) as calibration_error
    from calibration
    group by dataset, method, group_name
)

select
    t.dataset,
    t.method,
    t.group_name,
    t.n,
    g.n_predicted,
    s.predicted_share,
    s.true_share,
    s.calibration_error,
    t.hits / nullif(t.members, 0) as sensitivity,
    1 - g.false_alarms / nullif(
        sum(t.members) over (partition by t.dataset, t.method) - t.members, 0
    ) as specificity,
    t.hits / nullif(g.guessed, 0) as precision,
    2 * t.hits / nullif(t.members + g.guessed, 0) as f1
from truths as t
inner join guesses as g
    on t.dataset = g.dataset and t.method = g.method and t.group_name = g.group_name
inner join shares as s
    on t.dataset = s.dataset and t.method = s.method and t.group_name = s.group_name
