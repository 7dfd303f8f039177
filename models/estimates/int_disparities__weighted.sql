{% set scopes = [['overall'], ['stratum']] if onomast.setting('by') else [['overall']] %}
{% set groups = onomast.groups() %}
{% set outcomes = onomast.study_columns('outcomes') %}
{% set carried = ['stratum', 'weight', 'is_business', 'case_id', 'cluster'] %}
{% set sums = ['people', 'mass', 'total', 'squares', 'noise'] %}

with imputed as {{ onomast.not_materialized() }} (
    {{ onomast.method_rows(carried + outcomes | map(attribute='alias') | list, among=ref('study_methods')) }}
),

-- For the interval, the records of a cluster or a case are taken to be copies of one another.
records as {{ onomast.not_materialized() }} (
    select
        *,
        greatest(
            {% for role in ['cluster', 'case_id'] if onomast.setting(role) %}
                case when {{ role }} is null then 0 else sum(weight) over (partition by dataset, {{ role }}) end,
            {% endfor %}
            weight, 0
        ) as shared_weight
    from imputed
    where not is_business and weight > 0
),

cells as (
    {% for outcome in outcomes or [{'alias': 'stratum'}] %}
        select
            records.dataset,
            readings.column_id,
            readings.level,
            {% for g in groups %}
                sum(records.p_{{ g }}) as people_{{ g }},
                sum(records.weight * records.p_{{ g }}) as mass_{{ g }},
                sum(records.weight * records.p_{{ g }} * readings.number) as total_{{ g }},
                sum(records.weight * records.p_{{ g }} * readings.number * readings.number) as squares_{{ g }},
                sum(records.weight * records.shared_weight * records.p_{{ g }} * records.p_{{ g }}) as noise_{{ g }},
            {% endfor %}
            coalesce(strata.level, '(blank)') as stratum
        from records
        inner join {{ ref('int_values__read') }} as readings
            on readings.column_id = '{{ outcome.alias }}' and records.{{ outcome.alias }} = readings.raw_value
        left join {{ ref('int_values__read') }} as strata
            on strata.column_id = 'stratum' and records.stratum = strata.raw_value
        where {{ '1 = 1' if outcomes else '1 = 0' }}
        group by records.dataset, readings.column_id, readings.level, coalesce(strata.level, '(blank)')
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Each cell counts once overall, with no stratum, and once in its own.
by_group as (
    select
        cells.dataset,
        cells.column_id,
        cells.level,
        scopes.scope,
        all_groups.group_name,
        {% for name in sums %}
            {{ onomast.of_group('all_groups.group_name', 'cells.' ~ name ~ '_') }} as {{ name }},
        {% endfor %}
        case when scopes.scope = 'stratum' then cells.stratum end as stratum
    from cells
    cross join {{ ref('ref_groups') }} as all_groups
    cross join {{ onomast.text_rows(['scope'], scopes) }} as scopes
),

levels as (
    select distinct
        column_id,
        level
    from {{ ref('int_values__read') }}
),

-- A level's rate is the mean of its indicator, whose square is itself.
moments as (
    select
        by_group.dataset,
        by_group.column_id,
        levels.level,
        by_group.stratum,
        by_group.group_name,
        sum(by_group.people) as n_used,
        {% for name in ['total', 'squares'] %}
            sum(coalesce(by_group.{{ name }}, case when by_group.level = levels.level then by_group.mass else 0 end))
            / nullif(sum(by_group.mass), 0) as mean_{{ name }},
        {% endfor %}
        power(sum(by_group.mass), 2) / nullif(sum(by_group.noise), 0) as n_effective
    from by_group
    inner join levels on by_group.column_id = levels.column_id
    group by by_group.dataset, by_group.column_id, levels.level, by_group.stratum, by_group.group_name
)

select
    dataset,
    column_id,
    level,
    stratum,
    group_name,
    n_used,
    n_effective,
    mean_total as estimate,
    {% for g in groups %}
        {{ onomast.number(0) }} as c_{{ g }},
    {% endfor %}
    cast('weighting' as {{ dbt.type_string() }}) as estimator,
    true as is_converged,
    abs(mean_squares - mean_total * mean_total) / nullif(n_effective, 0) as variance
from moments
