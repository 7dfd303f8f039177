{% set groups = onomast.table_groups() %}
{% set pseudo_people = onomast.number(onomast.pack().smoothing.get('places', 10)) %}
{% set shared = onomast.shared_surnames() %}

with nation as (
    select * from {{ ref('ref_nation') }}
),

places as (
    select
        *,
        n_{{ groups | join(' + n_') }} as n_people
    from {{ ref('ref_place_counts') }}
),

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
        n_people,
        case place_level
            {% for level in onomast.pack().levels %}
                when {{ onomast.literal(level.name) }} then {{ onomast.number(level.get('outsiders', 0)) }}
            {% endfor %}
            when '' then 0
        end as outsiders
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
        n_people,
        0 as outsiders
    from nation
)

-- Smoothing adds a few people with the mix of the wider place, itself smoothed by the country's.
-- Outsiders are the share of records that name a place in which the person was not counted.
select
    own.place_id,
    own.place_level,
    {% for g in groups %}
        {{ onomast.log_share('own.n_' ~ g, 'own.n_people') }} as log_textbook_{{ g }},
        {% set wider %}
            (coalesce(parents.n_{{ g }}, 0) + nation.share_{{ g }}) / (coalesce(parents.n_people, 0) + 1)
        {% endset %}
        {% set smoothed %}
            (own.n_{{ g }} + {{ pseudo_people }} * {{ wider }}) / (own.n_people + {{ pseudo_people }})
        {% endset %}
        {{ onomast.log_share('(1 - own.outsiders) * ' ~ smoothed ~ ' + own.outsiders * nation.share_' ~ g, 1) }}
            as log_prior_{{ g }},
    {% endfor %}
    {% if shared %}
        {% set region = [] %}
        {% for code in shared.codes %}
            {% do region.append(shared.level ~ ':' ~ code) %}
        {% endfor %}
        -- The place itself, its parent or its parent's parent is in the region.
        coalesce(
            case
                when own.place_level = {{ onomast.literal(shared.level) }} then own.place_id
                when parents.place_level = {{ onomast.literal(shared.level) }} then parents.place_id
                else parents.parent_id
            end in ({{ onomast.literals(region) }}),
            false
        ) as has_shared_surnames,
    {% else %}
        false as has_shared_surnames,
    {% endif %}
    own.code,
    parents.code as parent_code
from peopled as own
left join places as parents on own.parent_id = parents.place_id
cross join nation
