{% set groups = onomast.table_groups() %}
{% set total = '(n_' ~ groups | join(' + n_') ~ ')' %}
{% set pseudo_people = onomast.number(onomast.pack().smoothing.get('places', 10)) %}

with places as (
    select
        *,
        {{ total }} as n_people
    from {{ ref('ref_place_counts') }}
),

-- The whole country is the sum of its widest places or, in a pack without any, of its names.
totals as (
    select
        {% for g in groups %}
            sum(n_{{ g }}) as n_{{ g }},
        {% endfor %}
        'place' as kind
    from places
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

{% for name, first in [('nation', 'place'), ('surnames', 'last')] %}
    {{ name }} as (
        select
            *,
            {{ total }} as n_people
        from totals
        where {{ total }} > 0
        order by case kind when '{{ first }}' then 1 when 'last' then 2 else 3 end, kind
        limit 1
    ),
{% endfor %}

-- An empty place has no shares of its own, so its records fall back on a wider one.
peopled as (
    select
        place_id,
        place_level,
        code,
        parent_id,
        {% for g in groups %}
            n_{{ g }},
        {% endfor %}
        n_people
    from places
    where n_people > 0
    union all
    select
        null as place_id,
        'none' as place_level,
        null as code,
        null as parent_id,
        {% for g in groups %}
            n_{{ g }},
        {% endfor %}
        n_people
    from nation
)

-- Smoothing adds a few people with the mix of the wider place, itself smoothed by the country's.
select
    own.place_id,
    own.place_level,
    {% for g in groups %}
        {% set national %}(nation.n_{{ g }} + 1) / (nation.n_people + {{ groups | length }}){% endset %}
        {% set wider %}
            (coalesce(parents.n_{{ g }}, 0) + {{ national }}) / (coalesce(parents.n_people, 0) + 1)
        {% endset %}
        {{ onomast.log_share('own.n_' ~ g, 'own.n_people') }} as log_textbook_{{ g }},
        {{ onomast.log_share('surnames.n_' ~ g, 'surnames.n_people') }} as log_surname_prior_{{ g }},
        {{ onomast.log_share(
            'own.n_' ~ g ~ ' + ' ~ pseudo_people ~ ' * ' ~ wider, 'own.n_people + ' ~ pseudo_people
        ) }} as log_prior_{{ g }},
    {% endfor %}
    own.code
from peopled as own
left join places as parents on own.parent_id = parents.place_id
cross join nation
cross join surnames
