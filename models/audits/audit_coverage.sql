with labels as (
    select
        dataset,
        group_label,
        count(*) as n
    from {{ ref('int_records__labelled') }}
    where has_label
    group by dataset, group_label
),

people as (
    select
        {% for g in onomast.groups() %}
            {% set field = 'ethnicity' if g == onomast.pack().get('ethnicity') else 'race' %}
            sum(p_{{ g }}) as expected_{{ g }},
            sum(case when {{ field }}_source = 'recorded' then p_{{ g }} * p_{{ g }} end) as recorded_{{ g }},
        {% endfor %}
        dataset
    from {{ ref('completed_records') }}
    where not is_business
    group by dataset
)

select
    inputs.dataset,
    pack_groups.group_name,
    {% for kind in ['expected', 'recorded'] %}
        {% set n = onomast.of_group('pack_groups.group_name', 'people.' ~ kind ~ '_') %}
        cast(coalesce({{ n }}, 0) as {{ onomast.type_double() }}) as n_{{ kind }},
    {% endfor %}
    cast(coalesce(labels.n, 0) as bigint) as n_labelled
from {{ ref('audit_records') }} as inputs
cross join {{ ref('ref_groups') }} as pack_groups
left join people on inputs.dataset = people.dataset
left join labels on inputs.dataset = labels.dataset and pack_groups.group_name = labels.group_label
