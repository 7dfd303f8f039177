{% set groups = onomast.table_groups() %}
{% set optional = [] %}
{% for g in groups %}
    {% do optional.append('full_' ~ g) %}
{% endfor %}
{% set full_counts = onomast.pack().get('full_counts', 'all') %}

with listed as (
    {% for kind in ['last', 'first', 'middle'] %}
        {% set names = onomast.pack_table(kind ~ '_names', ['name'], groups, optional + ['female_percent']) %}
        select
            '{{ kind }}' as kind,
            {{ kind }}_names.*
        from ({{ names }}) as {{ kind }}_names
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

keyed as (
    select
        *,
        {{ onomast.lookup_key('pack_name') }} as spelling
    from listed
    {% if full_counts != 'all' %}
        where n_{{ groups | join(' + n_') }} > 0
    {% endif %}
)

select
    kind,
    {% for g in groups %}
        sum(n_{{ g }}) as n_{{ g }},
        sum(coalesce({{ 'null' if full_counts == 'none' else 'n_full_' ~ g }}, n_{{ g }})) as n_full_{{ g }},
    {% endfor %}
    avg(n_female_percent) / 100 as female_share,
    case when spelling = 'ALLOTHERNAMES' then '*' else spelling end as name_key
from keyed
group by kind, spelling
