{% set groups = onomast.table_groups() %}
{% set pseudo_people = onomast.number(onomast.pack().smoothing.get('names', 1)) %}

with counts as (
    select
        *,
        {% for g in groups %}
            sum(n_{{ g }}) over (partition by kind) as total_{{ g }},
        {% endfor %}
        n_{{ groups | join(' + n_') }} as n_people
    from {{ ref('ref_name_counts') }}
),

-- Smoothing gives each name a few more bearers, spread over the groups as the whole table is.
likelihoods as (
    select
        kind,
        name_key,
        {% for g in groups %}
            {{ onomast.log_share('n_' ~ g, 'total_' ~ g) }} as ll_textbook_{{ g }},
            {{ onomast.log_share(
                'coalesce(n_' ~ g ~ ' / nullif(total_' ~ g ~ ', 0), 0) + '
                ~ pseudo_people ~ ' / (total_' ~ groups | join(' + total_') ~ ')', 1
            ) }} as ll_{{ g }},
        {% endfor %}
        n_people
    from counts
    where n_people > 0 and name_key <> ''
),

-- A middle name is looked up in the pack's own table, then as a first name, then as a surname.
uses as (
    select
        *,
        kind as used_as,
        1 as preference
    from likelihoods
    union all
    select
        *,
        'middle' as used_as,
        case kind when 'first' then 2 else 3 end as preference
    from likelihoods
    where kind <> 'middle'
),

ranked as (
    select
        *,
        row_number() over (partition by used_as, name_key order by preference) as choice
    from uses
)

select
    used_as as kind,
    name_key,
    {% for g in groups %}
        case when preference = 1 then ll_textbook_{{ g }} end as ll_textbook_{{ g }},
        ll_{{ g }},
    {% endfor %}
    n_people,
    preference > 1 as is_borrowed
from ranked
where choice = 1
order by used_as, name_key
