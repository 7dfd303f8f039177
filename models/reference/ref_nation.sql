{% set groups = onomast.table_groups() %}
{% set total = '(n_' ~ groups | join(' + n_') ~ ')' %}

with totals as (
    select
        {% for g in groups %}
            sum(n_{{ g }}) as n_{{ g }},
        {% endfor %}
        'place' as kind
    from {{ ref('ref_place_counts') }}
    where parent_id is null
    union all
    select
        {% for g in groups %}
            sum(n_{{ g }}) as n_{{ g }},
        {% endfor %}
        kind
    from {{ ref('ref_name_counts') }}
    group by kind
),

-- Each comes from its own table or, in a pack that lacks it, from another.
{% for name, table in [('residents', 'place'), ('surnames', 'last')] %}
    {{ name }} as (
        select
            *,
            {{ total }} as n_people
        from totals
        where {{ total }} > 0
        order by case kind when '{{ table }}' then 1 when 'last' then 2 else 3 end, kind
        limit 1
    ){{ ',' if not loop.last }}
{% endfor %}

select
    {% for g in groups %}
        residents.n_{{ g }},
        (residents.n_{{ g }} + 1) / (residents.n_people + {{ groups | length }}) as share_{{ g }},
        {{ onomast.log_share('surnames.n_' ~ g, 'surnames.n_people') }} as log_surname_prior_{{ g }},
    {% endfor %}
    residents.n_people
from residents
cross join surnames
