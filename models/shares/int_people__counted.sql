{{ config(materialized='view') }}

{% set groups = onomast.groups() %}
{% set carried = [
    'record_position', 'case_id', 'cluster', 'place_id', 'is_business',
    'weight', 'group_label', 'race_label', 'is_hispanic', 'has_label',
] %}
{% set of_place = [] %}
{% for g in groups %}
    {% do of_place.extend(['p_geography_' ~ g, 'p_after_place_' ~ g]) %}
{% endfor %}

with records as (
    {{ onomast.method_rows(carried + of_place, among=ref('study_methods')) }}
),

cells as (
    select * from {{ ref('int_cells__scored') }}
),

scored as (
    select
        dataset,
        record_id,
        record_position,
        case_id,
        cluster
    from {{ ref('int_records__scored') }}
    where not is_business and coalesce(case_id, cluster) is not null
),

cases as (
    select
        scored.dataset,
        scored.case_id,
        sum(coalesce(cells.n_people, 1)) as n,
        min(scored.record_position) as first_position
    from scored
    left join cells
        on scored.dataset = cells.dataset and scored.record_id = cells.record_id and cells.person = 1
    group by scored.dataset, scored.case_id
),

clusters as (
    select
        dataset,
        cluster,
        count(*) as n
    from scored
    group by dataset, cluster
),

people as (
    select
        records.*,
        {% for g in groups %}
            coalesce(cells.p_{{ g }}, records.p_{{ g }}) as own_{{ g }},
        {% endfor %}
        coalesce(cells.person, 1) as person,
        cast(coalesce(cases.n, cells.n_people, 1) as bigint) as n_in_case,
        coalesce(clusters.n, 1) as n_in_cluster,
        records.record_position = coalesce(cases.first_position, records.record_position) as is_first_record
    from records
    left join cells on records.dataset = cells.dataset and records.record_id = cells.record_id
    left join cases on records.dataset = cases.dataset and records.case_id = cases.case_id
    left join clusters on records.dataset = clusters.dataset and records.cluster = clusters.cluster
    where not records.is_business and records.weight > 0
)

select
    dataset,
    record_id,
    record_position,
    person,
    method,
    case_id,
    cluster,
    place_id,
    weight,
    n_in_case,
    n_in_cluster,
    {% for column in of_place %}
        {{ column }},
    {% endfor %}
    {% for g in groups %}
        own_{{ g }} as p_{{ g }},
    {% endfor %}
    -- A record's labels are those of the first person that it names.
    {% for column in ['group_label', 'race_label', 'is_hispanic'] %}
        case when person = 1 then {{ column }} end as {{ column }},
    {% endfor %}
    has_label and person = 1 as has_label,
    {{ onomast.number(1) }} as portion_every_person,
    {{ onomast.number(1) }} / n_in_case as portion_every_case,
    case when is_first_record and person = 1 then {{ onomast.number(1) }} else 0 end as portion_first_named
from people
