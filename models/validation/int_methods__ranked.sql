with tallies as (
    select * from {{ ref('int_probabilities__tallied') }}
),

-- A record's Brier score is the sum of its squared probabilities, less twice the true one, plus 1.
scores as (
    select
        dataset,
        method,
        case method
            {% for method in onomast.competing_methods() %}
                when '{{ method }}' then {{ loop.index }}
            {% endfor %}
        end as complexity,
        cast(sum(n) as bigint) as n,
        sum(weighted_log_loss) / sum(weight) as log_loss,
        1 + sum(weighted_squares - 2 * {{ onomast.of_group('group_label', 'weighted_p_') }}) / sum(weight) as brier,
        sum(case when predicted_group = group_label then weight else 0 end)
        / sum(weight) as accuracy
    from tallies
    group by dataset, method
    having sum(weight) > 0
)

select
    *,
    row_number() over (
        partition by dataset
        order by case when complexity is null then 1 else 0 end, round(log_loss * 1e10), complexity
    ) = 1 as is_best
from scores
