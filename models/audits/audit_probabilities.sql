{#
    A view, so that `onomast check` audits what the tables hold now. It names no database, so that
    it still works in a copy of a DuckDB file.
#}
{{ config(materialized='view') }}

{% set groups = onomast.groups() %}
{% set stages = {
    'before_split': (ref('probabilities'), {'p_': groups}),
    'after_split': (ref('completed_records'), {'p_': groups, 'p_race_': onomast.races()}),
} %}

with inputs as (
    select * from {{ ref('audit_records').include(database=false) }}
),

found as (
    {% for stage, (relation, sets) in stages.items() %}
        {% set columns, sums = [], [] %}
        {% for prefix, members in sets.items() if members %}
            {% for member in members %}{% do columns.append(prefix ~ member) %}{% endfor %}
            {% do sums.append('abs(' ~ prefix ~ members | join(' + ' ~ prefix) ~ ' - 1) > 1e-6') %}
        {% endfor %}
        {% set columns = columns | join(', ') %}
        select
            dataset,
            '{{ stage }}' as stage,
            {{ 'method' if loop.first else "'completed'" }} as method,
            count(*) as n_rows,
            count(distinct record_id) as n_distinct,
            count(*) - count({{ columns | replace(',', ' +') }}) as n_missing,
            -- A NaN is greater than any number on every engine, and so is out of range.
            count(case when least({{ columns }}) < 0 or greatest({{ columns }}) > 1 + 1e-9 then 1 end)
                as n_out_of_range,
            count(case when {{ sums | join(' or ') }} then 1 end) as n_not_summing_to_one
        from {{ relation.include(database=false) }}
        group by dataset{{ ', method' if loop.first }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- A method that has lost every row leaves nothing to count, unless it is listed.
required as (
    {% for method in onomast.methods() %}
        select 'before_split' as stage, '{{ method }}' as method
        union all
    {% endfor %}
    select
        'after_split' as stage,
        'completed' as method
),

counted as (
    select * from found
    union all
    select
        inputs.dataset,
        required.stage,
        required.method,
        0 as n_rows,
        0 as n_distinct,
        0 as n_missing,
        0 as n_out_of_range,
        0 as n_not_summing_to_one
    from inputs
    cross join required
)

select
    counted.dataset,
    counted.stage,
    counted.method,
    {% for fault in ['missing', 'out_of_range', 'not_summing_to_one'] %}
        cast(sum(counted.n_{{ fault }}) as bigint) as n_{{ fault }},
    {% endfor %}
    {# Another tool need not have scored every record. #}
    cast(
        case
            when {{ onomast.is_compared('counted.method') }} then 0
            else greatest(coalesce(max(inputs.n_records), 0) - sum(counted.n_distinct), 0)
        end as bigint
    ) as n_lost,
    cast(
        sum(counted.n_rows) - least(sum(counted.n_distinct), coalesce(max(inputs.n_records), 0)) as bigint
    ) as n_doubled
from counted
left join inputs on counted.dataset = inputs.dataset
group by counted.dataset, counted.stage, counted.method
