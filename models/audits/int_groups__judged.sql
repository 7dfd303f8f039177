{% set limits = onomast.thresholds() %}
{% set z, text = onomast.z(), dbt.type_string() %}
{% set wanted, least_share = limits.min_group_labels, limits.min_group_share %}
{% set shown = [onomast.setting('min_cell') | float, wanted] | min %}

with shares as (
    select
        dataset,
        group_name,
        {{ z }} * sqrt(imputation_variance) / nullif(share, 0) as share_margin
    from {{ ref('int_shares__tallied') }}
    where estimator = 'combined' and rule = 'every_person'
),

outcomes as (
    select
        dataset,
        group_name,
        max({{ z }} * sqrt(imputation_variance / nullif(spread, 0))) as outcome_margin
    from {{ ref('int_disparities__combined') }}
    where stratum is null and estimator = '{{ onomast.recommended_estimator() }}'
    group by dataset, group_name
),

margins as (
    select
        coverage.*,
        shares.share_margin,
        outcomes.outcome_margin
    from {{ ref('audit_coverage') }} as coverage
    left join shares on coverage.dataset = shares.dataset and coverage.group_name = shares.group_name
    left join outcomes on coverage.dataset = outcomes.dataset and coverage.group_name = outcomes.group_name
),

-- The checks count the labels of the whole study. The advice must not give away a small count of them.
sizes as (
    select
        {{ wanted }} - case when sum(n_labelled) >= {{ shown }} then sum(n_labelled) else 0 end as n_short,
        sum(n_expected) as n_expected,
        sum(n_expected * exp(least(coalesce(share_margin, 0), 5))) as n_most,
        sum(n_expected * exp(-least(coalesce(share_margin, 0), 5))) as n_least,
        sum(sum(n_labelled)) over () as n_labels,
        nullif(sum(sum(n_expected)) over (), 0) as n_people
    from margins
    group by group_name
),

-- Any group that may prove large enough to be checked must get its labels, even in an unlucky draw.
needs as (
    select
        max(n_people) as n_people,
        max(n_people - n_labels) as n_unlabelled,
        max(n_labels) < {{ limits.min_labels }} or count(case
            when n_short > 0 and n_expected > {{ least_share }} * n_people then 1
        end) > 0 as is_short,
        100 * ceil(greatest(
            {{ limits.min_labels }} - max(n_labels),
            coalesce(max(case
                when n_short > 0 and n_most > {{ least_share }} * n_people
                    then (n_short + 2.5 * sqrt(n_short) + 2) / greatest(n_least / n_people, {{ least_share }})
            end), 0)
        ) / 100) as n_more
    from sizes
)

select
    margins.dataset,
    margins.group_name,
    margins.share_margin,
    margins.outcome_margin,
    cast(case when needs.is_short then least(needs.n_more, needs.n_people) else 0 end as bigint) as labels_needed,
    case
        when not needs.is_short then ''
        when needs.n_more < needs.n_unlabelled
            then
                ' To pass the checks, label ' || cast(cast(needs.n_more as bigint) as {{ text }})
                || ' more records, drawn at random from the whole study.'
        else ' The study is too small for a sample of labels to be sure to pass the checks.'
    end as advice
from margins
cross join needs
