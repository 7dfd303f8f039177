{% set names = [] %}
{% for outcome in onomast.study_columns('outcomes') %}
    {% do names.append([outcome.alias, outcome.name]) %}
{% endfor %}
{% set cases = [] %}
{% set assumptions = {'surname_effect': [0, 0.25, 0.5, 0.75, 1], 'missing_by_group': [0.5, 0.8, 1, 1.25, 2]} %}
{% for assumption, values in assumptions.items() %}
    {% for value in values %}{% do cases.append([assumption, value]) %}{% endfor %}
{% endfor %}

with estimates as (
    select
        combined.*,
        outcomes.outcome
    from {{ ref('int_disparities__combined') }} as combined
    inner join {{ onomast.text_rows(['column_id', 'outcome'], names) }} as outcomes
        on combined.column_id = outcomes.column_id
    where combined.stratum is null
),

-- `exchanged` is the part of a group's doubtful people who would otherwise be in the reference group.
pairs as (
    select
        published.dataset,
        published.outcome,
        published.level,
        published.group_name,
        published.reference_group,
        published.gap,
        published.is_suppressed,
        own.has_labels,
        own.doubt_total,
        {% for column in ['estimate', 'mass', 'surname_pull', 'surname_share'] %}
            own.{{ column }},
            other.{{ column }} as reference_{{ column }},
        {% endfor %}
        own.doubt_outcome / nullif(own.doubt_total, 0) as doubtful_mean,
        least(
            -{{ onomast.of_group('other.group_name', 'own.correlation_') }} * sqrt(own.doubt_total * other.doubt_total),
            own.doubt_total,
            other.doubt_total
        ) as exchanged
    from {{ ref('disparities') }} as published
    {% for side, column in {'own': 'group_name', 'other': 'reference_group'}.items() %}
        inner join estimates as {{ side }}
            on
                published.dataset = {{ side }}.dataset
                and published.outcome = {{ side }}.outcome
                and published.estimator = {{ side }}.estimator
                and coalesce(published.level, '') = coalesce({{ side }}.level, '')
                and published.{{ column }} = {{ side }}.group_name
    {% endfor %}
    where published.is_recommended and published.stratum is null and published.group_name != published.reference_group
),

varied as (
    select
        pairs.*,
        cases.assumption,
        cast(cases.value as {{ onomast.type_double() }}) as value
    from pairs
    inner join {{ onomast.text_rows(['assumption', 'value'], cases) }} as cases
        on pairs.has_labels or cases.assumption = 'surname_effect'
)

select
    dataset,
    outcome,
    level,
    group_name,
    reference_group,
    assumption,
    value,
    is_suppressed,
    gap + case
        when assumption = 'surname_effect'
            then
                surname_pull * ((1 - value) / (1 - surname_share) - 1)
                - reference_surname_pull * ((1 - value) / (1 - reference_surname_share) - 1)
        else coalesce(
            ln(value) * doubt_total * (doubtful_mean - estimate) / (mass + ln(value) * doubt_total)
            + ln(value) * exchanged * (doubtful_mean - reference_estimate) / (reference_mass - ln(value) * exchanged),
            0
        )
    end as gap
from varied
