{% set texts = ['estimator', 'basis', 'title', 'assumption', 'interval_covers', 'position'] %}

with estimates as (
    {{ onomast.estimate_rows() }}
),

fits as (
    select
        dataset,
        column_id,
        estimator,
        coalesce(max(case when stratum is null then basis end), '') as basis,
        count(case when not is_converged then 1 end) = 0 as is_converged
    from estimates
    group by dataset, column_id, estimator
),

types as (
    select distinct
        column_id,
        column_type
    from {{ ref('int_values__read') }}
),

counts as (
    {% for outcome in onomast.study_columns('outcomes') or [none] %}
        select
            dataset,
            '{{ outcome.alias }}' as column_id,
            {{ onomast.literal(outcome.name) }} as outcome,
            count(*) as n_records,
            count(group_label) as n_labelled
        from {{ ref('int_records__analysed') }}
        where
            not is_business and weight > 0
            {% if outcome %}
                and ({{ outcome.alias }}_level is not null or {{ outcome.alias }}_number is not null)
            {% endif %}
        group by dataset
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    fits.dataset,
    counts.outcome,
    types.column_type as outcome_type,
    fits.estimator,
    texts.title,
    texts.assumption,
    texts.interval_covers,
    fits.is_converged,
    counts.n_records,
    counts.n_labelled,
    cast(texts.position as integer) as position
from fits
inner join counts on fits.dataset = counts.dataset and fits.column_id = counts.column_id
inner join types on fits.column_id = types.column_id
inner join {{ onomast.text_rows(texts, onomast.estimator_texts()) }} as texts
    on fits.estimator = texts.estimator and fits.basis = texts.basis
