{% set groups = onomast.table_groups() %}
{% set smoothing = onomast.pack().smoothing %}
{% set pseudo_people = onomast.number(smoothing.get('names', 1)) %}
{% set as_surname = smoothing.get('middle_surnames', 0) %}

with counts as (
    select
        *,
        n_{{ groups | join(' + n_') }} as n_people
    from {{ ref('ref_name_counts') }}
    where n_full_{{ groups | join(' + n_full_') }} > 0
),

totals as (
    select
        {% for g in groups %}
            sum(n_{{ g }}) as total_{{ g }},
        {% endfor %}
        sum(n_people) as everyone,
        kind
    from counts
    group by kind
),

-- Smoothing gives each name a few more bearers, spread over the groups as the whole table is.
frequencies as (
    select
        counts.kind,
        counts.name_key,
        counts.female_share,
        {% for g in groups %}
            {{ onomast.log_share('counts.n_' ~ g, 'totals.total_' ~ g) }} as ll_textbook_{{ g }},
            coalesce(counts.n_full_{{ g }} / nullif(totals.total_{{ g }}, 0), 0)
            + {{ pseudo_people }} / totals.everyone as frequency_{{ g }},
        {% endfor %}
        counts.n_people
    from counts
    inner join totals on counts.kind = totals.kind
    where counts.name_key <> ''
),

-- A middle name that the pack's own table lacks is mostly a first name, and sometimes a surname.
-- The tiny weight counts only where there is no such first name.
lent as (
    select
        *,
        case
            when kind = 'first' then {{ onomast.number(1 - as_surname) }}
            when name_key = '*' then 1e-30
            else {{ onomast.number(as_surname or 1e-30) }}
        end as weight
    from frequencies
    where n_people > 0
),

borrowed as (
    select
        'middle' as kind,
        name_key,
        {% for g in groups %}
            sum(frequency_{{ g }} * weight) / sum(weight) as frequency_{{ g }},
        {% endfor %}
        max(n_people) as n_people
    from lent
    group by name_key
    having max(case kind when 'middle' then 1 else 0 end) = 0
)

select
    kind,
    name_key,
    {% for g in groups %}
        case when n_people > 0 then ll_textbook_{{ g }} end as ll_textbook_{{ g }},
        {{ onomast.log_share('frequency_' ~ g, 1) }} as ll_{{ g }},
    {% endfor %}
    n_people,
    female_share
from frequencies
union all
select
    kind,
    name_key,
    {% for g in groups %}
        null as ll_textbook_{{ g }},
        {{ onomast.log_share('frequency_' ~ g, 1) }} as ll_{{ g }},
    {% endfor %}
    n_people,
    null as female_share
from borrowed
order by kind, name_key
