with ranked as (
    select * from {{ ref('int_methods__ranked') }}
),

judged as (
    select
        *,
        {{ onomast.log_loss() }} as log_loss
    from {{ ref('int_probabilities__judged') }}
),

best as (
    select
        dataset,
        record_id,
        {{ onomast.log_loss() }} as log_loss
    from (
        {{ onomast.method_rows(
            ['group_label'],
            labelled=true,
            among='(select dataset, method from ' ~ ref('int_methods__ranked') ~ ' where is_best)'
        ) }}
    ) as best_rows
),

-- Methods err on the same records, so their differences are taken record by record.
differences as (
    select
        judged.dataset,
        judged.method,
        judged.weight,
        judged.log_loss - best.log_loss as gap
    from judged
    inner join best on judged.dataset = best.dataset and judged.record_id = best.record_id
),

sums as (
    select
        dataset,
        method,
        sum(weight) as total,
        sum(weight * gap) / nullif(sum(weight), 0) as gap,
        sum(weight * weight) as squares,
        sum(weight * weight * gap) as first_moment,
        sum(weight * weight * gap * gap) as second_moment
    from differences
    group by dataset, method
),

gaps as (
    select
        ranked.*,
        sums.gap as log_loss_gap,
        sqrt(greatest(
            sums.second_moment - 2 * sums.gap * sums.first_moment
            + sums.gap * sums.gap * sums.squares,
            0
        )) / sums.total as log_loss_gap_se
    from ranked
    inner join sums on ranked.dataset = sums.dataset and ranked.method = sums.method
),

tested as (
    select
        *,
        abs(log_loss_gap) <= 2 * log_loss_gap_se + 1e-9 as is_within_noise
    from gaps
)

select
    *,
    coalesce(
        complexity = min(case when is_within_noise then complexity end) over (partition by dataset), false
    ) as is_simplest
from tested
