{% set groups = onomast.table_groups() %}

with listed as (
    {% for kind in ['last', 'first', 'middle'] %}
        select
            '{{ kind }}' as kind,
            {{ kind }}_names.*
        from ({{ onomast.pack_table(kind ~ '_names', ['name'], groups) }}) as {{ kind }}_names
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

keyed as (
    select
        *,
        {{ onomast.lookup_key('pack_name') }} as spelling
    from listed
)

select
    kind,
    {% for g in groups %}
        sum(n_{{ g }}) as n_{{ g }},
    {% endfor %}
    case when spelling = 'ALLOTHERNAMES' then '*' else spelling end as name_key
from keyed
group by kind, spelling
