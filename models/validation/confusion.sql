with tallies as (
    select * from {{ ref('int_probabilities__tallied') }}
),

pack_groups as (
    select * from {{ ref('ref_groups') }}
),

methods as (
    select distinct
        dataset,
        method
    from tallies
),

cells as (
    select
        methods.dataset,
        methods.method,
        truth.group_name as true_group,
        guess.group_name as predicted_group,
        cast(coalesce(sum(tallies.n), 0) as bigint) as n,
        coalesce(sum(tallies.weight), 0) as weight
    from methods
    cross join pack_groups as truth
    cross join pack_groups as guess
    left join tallies
        on
            methods.dataset = tallies.dataset
            and methods.method = tallies.method
            and truth.group_name = tallies.group_label
            and guess.group_name = tallies.predicted_group
    group by methods.dataset, methods.method, truth.group_name, guess.group_name
)

select
    dataset,
    method,
    true_group,
    predicted_group,
    n,
    weight,
    weight / nullif(sum(weight) over (partition by dataset, method, true_group), 0) as share
from cells
