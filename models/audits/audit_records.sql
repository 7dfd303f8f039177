{% set records = ref('stg_onomast__records') %}
{% set columns = onomast.column_names(records) %}
{% set roles = {'name': onomast.name_roles(), 'place': onomast.place_roles()} %}

-- Counted before any join, so that the probabilities can be held to it.
with inputs as (
    select
        dataset,
        {% for kind in roles %}
            {% set given = roles[kind] | select('in', columns) | join(" != '' or ") or "''" %}
            max(case when {{ given }} != '' then 1 else 0 end) = 1 as has_{{ kind }}s,
        {% endfor %}
        count(*) as n_records
    from {{ records }}
    group by dataset
),

matches as (
    select
        dataset,
        {% for kind in roles %}
            sum(case when evidence = '{{ kind }}' and is_found then share else 0 end) as {{ kind }}_rate,
        {% endfor %}
        sum(case when evidence = 'name' then n else 0 end) as n_people
    from {{ ref('match_rates') }}
    group by dataset
),

notes as (
    select
        dataset,
        max(label_note) as label_note
    from {{ ref('int_labels__read') }}
    group by dataset
)

select
    inputs.dataset,
    inputs.n_records,
    {% for kind in roles %}
        case when inputs.has_{{ kind }}s then coalesce(matches.{{ kind }}_rate, 0) end as {{ kind }}_match_rate,
    {% endfor %}
    cast(coalesce(matches.n_people, 0) as bigint) as n_people,
    notes.label_note
from inputs
left join matches on inputs.dataset = matches.dataset
left join notes on inputs.dataset = notes.dataset
