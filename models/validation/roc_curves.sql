select
    dataset,
    method,
    group_name,
    threshold,
    true_positive_rate,
    false_positive_rate,
    n,
    auc
from {{ onomast.ranking_results() }} as results
where kind = 'curve'
