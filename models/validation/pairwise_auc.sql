select
    dataset,
    method,
    group_name,
    other_group,
    n,
    n_other,
    auc,
    low,
    high
from {{ onomast.ranking_results() }} as results
where kind = 'pair'
