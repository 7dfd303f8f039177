{% set groups = onomast.groups() %}
{% set double = onomast.type_double() %}
{% set places = ref('ref_places') %}
{% set climbs = [onomast.pack().levels | length - 1, 0] | max %}

with people as {{ onomast.not_materialized() }} (
    select
        {% for g in groups %}
            cast(least(floor(p_full_{{ g }} * 5), 4) as integer) as bin_{{ g }},
        {% endfor %}
        dataset,
        has_label,
        place_id
    from {{ ref('int_records__labelled') }}
    where not is_business and weight > 0
),

-- Files may name places at different levels, so they are compared by the widest: the state.
areas_0 as (
    select distinct
        place_id,
        place_id as area_id
    from people
),

{% for step in range(climbs) %}
    areas_{{ step + 1 }} as (
        select
            areas.place_id,
            coalesce(places.parent_id, areas.area_id) as area_id
        from areas_{{ step }} as areas
        left join {{ places }} as places on areas.area_id = places.place_id
    ),
{% endfor %}

-- `full` never sees a label, so its probabilities describe every record alike.
profiles as (
    select
        people.dataset,
        people.has_label,
        areas.area_id,
        {% for g in groups %}
            people.bin_{{ g }},
        {% endfor %}
        count(*) as n
    from people
    left join areas_{{ climbs }} as areas on people.place_id = areas.place_id
    group by
        {% for g in groups %}
            people.bin_{{ g }},
        {% endfor %}
        people.dataset, people.has_label, areas.area_id
),

cells as (
    select
        dataset,
        has_label,
        'area' as facet,
        area_id as cell,
        sum(n) as n
    from profiles
    group by dataset, has_label, area_id
    {% for g in groups %}
        union all
        select
            dataset,
            has_label,
            'p_{{ g }}' as facet,
            cast(bin_{{ g }} as {{ dbt.type_string() }}) as cell,
            sum(n) as n
        from profiles
        group by dataset, has_label, bin_{{ g }}
    {% endfor %}
),

-- The null voucher stands for all the study's labels together.
vouchers as (
    select distinct dataset as voucher from profiles
    where has_label
    union all
    select cast(null as {{ dbt.type_string() }}) as voucher
),

paired as (
    select
        targets.dataset,
        vouchers.voucher,
        cells.facet,
        cast(sum(case when cells.has_label then cells.n else 0 end) as {{ double }}) as known,
        cast(sum(case when cells.has_label then 0 else cells.n end) as {{ double }}) as rest
    from cells
    cross join {{ ref('audit_records') }} as targets
    cross join vouchers
    where
        (cells.has_label and coalesce(vouchers.voucher = cells.dataset, true))
        or (not cells.has_label and cells.dataset = targets.dataset)
    group by targets.dataset, vouchers.voucher, cells.facet, cells.cell
),

totalled as (
    select
        *,
        nullif(sum(known) over (partition by dataset, voucher, facet), 0) as all_known,
        nullif(sum(rest) over (partition by dataset, voucher, facet), 0) as all_rest
    from paired
),

-- Total variation distance, less what two random samples of one population would show:
-- half the mean absolute value of a normal error is 0.4 of its standard deviation.
facets as (
    select
        dataset,
        voucher,
        sum(
            abs(known / all_known - rest / all_rest) / 2
            - 0.4 * sqrt((known + rest) * (1 - (known + rest) / (all_known + all_rest)) / all_known / all_rest)
        ) as distance
    from totalled
    group by dataset, voucher, facet
)

select
    dataset,
    voucher,
    greatest(coalesce(max(distance), 0), 0) as distance
from facets
group by dataset, voucher
