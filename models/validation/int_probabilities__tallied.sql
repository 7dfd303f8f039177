{% set groups = onomast.groups() %}
{% set width = onomast.setting('bin_width') | float %}
{% set bins = (1 / width - 1e-9) | round(0, 'ceil') | int %}

with judged as (
    select * from {{ ref('int_probabilities__judged') }}
),

-- The nudge puts a probability of exactly 0.6 in the bin that starts there.
graded as (
    select
        dataset,
        method,
        group_label,
        weight,
        {% for g in groups %}
            p_{{ g }},
            least(cast(floor(p_{{ g }} / {{ width }} + 1e-9) as integer) + 1, {{ bins }}) as bin_{{ g }},
        {% endfor %}
        {{ onomast.predicted_group() }} as predicted_group,
        {{ onomast.log_loss() }} as log_loss
    from judged
)

select
    dataset,
    method,
    group_label,
    predicted_group,
    {% for g in groups %}
        bin_{{ g }},
        sum(weight * p_{{ g }}) as weighted_p_{{ g }},
    {% endfor %}
    count(*) as n,
    sum(weight) as weight,
    sum(weight * log_loss) as weighted_log_loss,
    sum(weight * (
        0
        {% for g in groups %}
            + p_{{ g }} * p_{{ g }}
        {% endfor %}
    )) as weighted_squares
from graded
group by
    {% for g in groups %}
        bin_{{ g }},
    {% endfor %}
    dataset, method, group_label, predicted_group
