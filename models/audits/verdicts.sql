{% set limits = onomast.thresholds() %}
{% set findings = onomast.findings() %}

with coverage as (
    select * from {{ ref('audit_coverage') }}
),

-- For each dataset and each set of labels that might vouch for it: how the starting probabilities did there.
bins as (
    select
        likeness.dataset,
        likeness.voucher,
        likeness.distance,
        calibration.group_name,
        sum(calibration.n) as n,
        sum(calibration.n_observed) as n_observed,
        sum(calibration.n * calibration.mean_predicted) as predicted,
        sum(calibration.n * calibration.observed_share) as observed
    from {{ ref('int_labels__likened') }} as likeness
    inner join {{ ref('calibration') }} as calibration
        on coalesce(likeness.voucher = calibration.dataset, true)
    where calibration.method = {{ onomast.literal(onomast.base_method()) }}
    group by likeness.dataset, likeness.voucher, likeness.distance, calibration.group_name, calibration.bin
),

-- Errors are relative to the group's size, since one point matters more to a small group.
candidates as (
    select
        dataset,
        voucher,
        distance,
        group_name,
        sum(n) as n_all_labels,
        sum(n_observed) as n_labels,
        sum(n) >= {{ limits.min_labels }} and sum(n_observed) >= {{ limits.min_group_labels }} as has_coverage,
        sum(predicted - observed) / nullif(sum(observed), 0) as share_error,
        sum(abs(predicted - observed)) / nullif(sum(observed), 0) as calibration_error
    from bins
    group by dataset, voucher, distance, group_name
),

-- A dataset's own labels if they are enough, or else the most alike. Never the most flattering.
ranked as (
    select
        *,
        row_number() over (
            partition by dataset, group_name
            order by
                case when not has_coverage then 2 when voucher = dataset then 0 else 1 end asc,
                case when has_coverage then round(20 * distance) else 0 end asc,
                n_all_labels desc,
                case when voucher is null then 1 else 0 end asc,
                voucher asc
        ) as preference
    from candidates
),

evidence as (
    select
        coverage.dataset,
        coverage.group_name,
        coverage.n_expected,
        records.name_match_rate,
        records.place_match_rate,
        ranked.voucher,
        ranked.distance,
        ranked.share_error,
        ranked.calibration_error,
        margins.share_margin,
        margins.outcome_margin,
        margins.labels_needed,
        margins.advice,
        cast(coalesce(ranked.n_labels, 0) as bigint) as n_labels,
        coverage.n_recorded > 0.9 * coverage.n_expected as is_recorded,
        coverage.n_recorded < 0.75 * coverage.n_expected as is_much_imputed,
        coalesce(ranked.has_coverage, false) as has_coverage,
        coalesce(ranked.n_all_labels, 0) as n_all_labels
    from coverage
    inner join {{ ref('audit_records') }} as records on coverage.dataset = records.dataset
    inner join {{ ref('int_groups__judged') }} as margins
        on coverage.dataset = margins.dataset and coverage.group_name = margins.group_name
    left join ranked
        on coverage.dataset = ranked.dataset and coverage.group_name = ranked.group_name and ranked.preference = 1
),

judged as (
    select
        *,
        case
            {% for verdict in ['withhold', 'caution'] %}
                {% for finding in findings if verdict in finding %}
                    when {{ finding[verdict] }} then '{{ verdict }}'
                {% endfor %}
            {% endfor %}
            else 'publish'
        end as verdict
    from evidence
)

select
    dataset,
    group_name,
    verdict,
    concat_ws(
        ' ',
        case
            when is_recorded and verdict != 'withhold'
                then 'This group is recorded here, so little rests on imputing it.'
        end,
        case
            when verdict = 'publish' and not is_recorded
                then
                    'Labels correct its figures, and imputing leaves its total within '
                    || {{ onomast.percent('greatest(share_margin, 0.01)') }} || '.'
        end,
        {% for finding in findings %}
            case
                {% for verdict in ['withhold', 'caution'] if verdict in finding %}
                    when verdict = '{{ verdict }}' and {{ finding[verdict] }} then {{ finding.text }}
                {% endfor %}
            end,
        {% endfor %}
        case
            when not has_coverage or voucher = dataset or (is_recorded and verdict = 'publish') then null
            when voucher is null then 'Judged on all the labels of the study.'
            else 'Judged on the labels in "' || voucher || '".'
        end
    ) as reason,
    voucher as judged_on,
    n_labels,
    labels_needed,
    share_margin,
    outcome_margin,
    share_error,
    calibration_error,
    distance
from judged
