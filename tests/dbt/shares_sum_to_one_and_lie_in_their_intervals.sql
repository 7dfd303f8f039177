select
    dataset,
    estimator,
    rule,
    benchmark
from {{ ref('group_shares') }}
group by dataset, estimator, rule, benchmark
having
    abs(sum(share) - 1) > 1e-6
    or abs(sum(benchmark_share) - 1) > 1e-6
    or sum(case when 0 <= low and low <= share and share <= high and high <= 1 then 0 else 1 end) > 0
