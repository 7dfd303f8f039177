{# The table `disparities`: the query `estimates` with intervals, gaps and ratios. #}
{% macro compared_estimates(estimates) %}
    {% set z = onomast.z() %}
    {% set named = onomast.named_reference() %}
    {% set names = [] %}
    {% for outcome in onomast.study_columns('outcomes') %}
        {% do names.append([outcome.alias, outcome.name]) %}
    {% endfor %}

    with estimates as (
        {{ estimates }}
    ),

    -- The combined estimator counts people best, since it has read the labels.
    counted as (
        select
            *,
            max(case when estimator = 'combined' then n_used end)
                over (partition by dataset, column_id, stratum, group_name) as n_expected,
            least(greatest(estimate, least(sqrt(variance), 0.5)), 1 - least(sqrt(variance), 0.5)) as inner_rate
        from estimates
    ),

    holders as (
        {% for outcome in onomast.study_columns('outcomes') or [none] %}
            select
                records.dataset,
                readings.column_id,
                readings.level,
                count(*) as n
            from {{ onomast.step('int_records__scored') }} as records
            inner join {{ onomast.step('int_values__read') }} as readings
                on readings.column_id = '{{ outcome.alias }}' and records.{{ outcome.alias or 'stratum' }} = readings.raw_value
            where not records.is_business and records.weight > 0
            group by records.dataset, readings.column_id, readings.level
            {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    datasets as (select distinct dataset from estimates),

    -- A level that nobody in a dataset holds gives nothing away there, if many hold it elsewhere.
    levels as (
        select
            datasets.dataset,
            holders.column_id,
            holders.level,
            coalesce(max(case when holders.dataset = datasets.dataset then holders.n end), max(holders.n)) as n_holders
        from holders
        cross join datasets
        group by datasets.dataset, holders.column_id, holders.level
    ),

    sizes as (
        select
            dataset,
            group_name,
            row_number() over (partition by dataset order by max(n_expected) desc, group_name asc) as place
        from counted
        where stratum is null
        group by dataset, group_name
    ),

    -- A rate gets Wilson's interval, for the number of people whose plain rate would be as precise.
    -- A mean's interval is widened in small groups, about as Student's t would widen it.
    sized as (
        select
            *,
            case
                when level is null or estimate < -1e-9 or estimate > 1 + 1e-9 or n_effective < 1e-9 then null
                when variance * n_effective > inner_rate * (1 - inner_rate) + 1e-12
                    then {{ z }} * {{ z }} * variance / (inner_rate * (1 - inner_rate))
                else {{ z }} * {{ z }} / n_effective
            end as z2_over_n,
            case
                when level is not null then {{ z }} * sqrt(variance)
                when n_effective >= 2 then ({{ z }} + 4 / (n_effective - 1)) * sqrt(variance)
            end as reach
        from counted
    ),

    bounded as (
        select
            *,
            {% for name, sign in [('low', '-'), ('high', '+')] %}
                case
                    when z2_over_n is null or estimate is null then estimate {{ sign }} reach
                    else {{ onomast.wilson(name, 'estimate', 'z2_over_n') }}
                end as {{ name }},
            {% endfor %}
            sqrt(variance) as standard_error
        from sized
    ),

    paired as (
        select
            own.*,
            other.group_name as reference_group,
            other.estimate as base,
            other.low as base_low,
            other.high as base_high,
            case
                when own.group_name = other.group_name then null
                when own.standard_error * other.standard_error > 0
                    then {{ onomast.of_group('other.group_name', 'own.c_') }} / (own.standard_error * other.standard_error)
                else 0
            end as correlation
        from bounded as own
        inner join sizes on own.dataset = sizes.dataset and sizes.place = 1
        inner join bounded as other
            on
                own.dataset = other.dataset
                and own.column_id = other.column_id
                and own.estimator = other.estimator
                and coalesce(own.level, '') = coalesce(other.level, '')
                and coalesce(own.stratum, '') = coalesce(other.stratum, '')
                and {{ onomast.literal(named) if named else 'sizes.group_name' }} = other.group_name
    ),

    compared as (
        select
            *,
            estimate - base as gap,
            case when base > 0 then estimate / base end as ratio,
            case
                when correlation is null then 0
                else {{ onomast.joint_reach('estimate - low', 'base_high - base') }}
            end as gap_below,
            case
                when correlation is null then 0
                else {{ onomast.joint_reach('high - estimate', 'base - base_low') }}
            end as gap_above,
            case
                when correlation is null then 0
                when low > 0 and base > 0 then {{ onomast.joint_reach('ln(estimate / low)', 'ln(base_high / base)') }}
            end as log_below,
            case
                when correlation is null then 0
                when estimate > 0 and base_low > 0
                    then {{ onomast.joint_reach('ln(high / estimate)', 'ln(base / base_low)') }}
            end as log_above
        from paired
    )

    select
        compared.dataset,
        outcomes.outcome,
        compared.level,
        compared.stratum,
        compared.estimator,
        compared.group_name,
        compared.estimate,
        compared.low,
        compared.high,
        compared.standard_error,
        compared.reference_group,
        compared.gap,
        compared.gap - compared.gap_below as gap_low,
        compared.gap + compared.gap_above as gap_high,
        compared.ratio,
        compared.ratio * {{ onomast.floored_exp('-compared.log_below') }} as ratio_low,
        case when compared.log_above < 200 then compared.ratio * exp(compared.log_above) end as ratio_high,
        compared.n_expected,
        compared.n_used,
        levels.n_holders,
        cast(compared.labels_to_halve as bigint) as labels_to_halve,
        compared.is_converged,
        compared.estimator = '{{ onomast.recommended_estimator() }}' as is_recommended,
        least(compared.n_expected, compared.n_used, levels.n_holders)
        < {{ onomast.number(onomast.setting('min_cell')) }} - 1e-6 as is_suppressed
    from compared
    inner join {{ onomast.text_rows(['column_id', 'outcome'], names) }} as outcomes
        on compared.column_id = outcomes.column_id
    left join levels
        on compared.dataset = levels.dataset and compared.column_id = levels.column_id and compared.level = levels.level
{% endmacro %}
