{% set width %}cast({{ onomast.setting('bin_width') | float }} as {{ onomast.type_double() }}){% endset %}

with tallies as (
    select * from {{ ref('int_probabilities__tallied') }}
),

by_group as (
    {% for g in onomast.groups() %}
        select
            dataset,
            method,
            {{ onomast.literal(g) }} as group_name,
            bin_{{ g }} as bin,
            group_label,
            n,
            weight,
            weighted_p_{{ g }} as weighted_p
        from tallies
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    dataset,
    method,
    group_name,
    bin,
    round((bin - 1) * {{ width }} * 1e9) / 1e9 as bin_low,
    least(round(bin * {{ width }} * 1e9) / 1e9, 1) as bin_high,
    cast(sum(n) as bigint) as n,
    cast(sum(case when group_label = group_name then n else 0 end) as bigint) as n_observed,
    sum(weight) as weight,
    sum(weighted_p) / nullif(sum(weight), 0) as mean_predicted,
    sum(case when group_label = group_name then weight else 0 end)
    / nullif(sum(weight), 0) as observed_share
from by_group
group by dataset, method, group_name, bin
