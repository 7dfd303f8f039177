{% set text, double = dbt.type_string(), onomast.type_double() %}
{% set given = onomast.benchmark_rows() %}

with tallies as (
    select * from {{ ref('int_shares__tallied') }}
),

estimates as (
    select
        dataset,
        rule,
        group_name,
        'weighting' as estimator,
        weighting_share as share,
        n_effective,
        n_expected as n_used,
        cast(null as bigint) as labels_to_halve
    from tallies
    where weighting_share is not null
    union all
    select
        dataset,
        rule,
        group_name,
        'labels_only' as estimator,
        labelled_share as share,
        n_effective_labelled as n_effective,
        n_labelled as n_used,
        cast(null as bigint) as labels_to_halve
    from tallies
    where labelled_share is not null
    union all
    select
        corrected.dataset,
        corrected.rule,
        corrected.group_name,
        'combined' as estimator,
        corrected.share,
        corrected.n_effective,
        cast(null as {{ double }}) as n_used,
        cast(corrected.labels_to_halve as bigint) as labels_to_halve
    from {{ onomast.python_result('int_shares__corrected', {
        'dataset': text, 'rule': text, 'group_name': text,
        'share': double, 'n_effective': double, 'labels_to_halve': double,
    }) }} as corrected
),

intervals as (
    select
        *,
        {{ onomast.z() }} * {{ onomast.z() }} / n_effective as z2_over_n,
        max(share) over (partition by dataset, estimator, group_name)
        - min(share) over (partition by dataset, estimator, group_name) as rule_difference
    from estimates
),

benchmarked as (
    select
        intervals.*,
        tallies.n_expected,
        {{ onomast.wilson('low', 'intervals.share', 'intervals.z2_over_n') }} as low,
        {{ onomast.wilson('high', 'intervals.share', 'intervals.z2_over_n') }} as high,
        coalesce(given.benchmark, tallies.own_benchmark) as benchmark,
        coalesce(cast(given.benchmark_share as {{ double }}), tallies.own_benchmark_share) as benchmark_share
    from intervals
    inner join tallies
        on
            intervals.dataset = tallies.dataset
            and intervals.rule = tallies.rule
            and intervals.group_name = tallies.group_name
    left join {{ onomast.text_rows(['benchmark', 'group_name', 'benchmark_share'], given) }} as given
        on intervals.group_name = given.group_name
)

select
    dataset,
    estimator,
    rule,
    benchmark,
    group_name,
    share,
    low,
    high,
    benchmark_share,
    {% for column, figure in [('ratio', 'share'), ('ratio_low', 'low'), ('ratio_high', 'high')] %}
        case when benchmark_share > 0 then {{ figure }} / benchmark_share end as {{ column }},
    {% endfor %}
    rule_difference,
    n_expected,
    coalesce(n_used, n_expected) as n_used,
    labels_to_halve,
    estimator = 'combined' as is_recommended
from benchmarked
