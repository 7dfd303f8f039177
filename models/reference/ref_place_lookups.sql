{% set columns = ['level', 'alias', 'to_level', 'to_code'] %}

with priors as (
    select * from {{ ref('ref_place_priors') }}
),

places as (
    select * from {{ ref('ref_place_counts') }}
),

spellings as (
    select
        place_level as lookup_level,
        code as spelling,
        place_id,
        false as is_alias
    from places
    union all
    select
        pack_level as lookup_level,
        pack_alias as spelling,
        pack_to_level || ':' || pack_to_code as place_id,
        true as is_alias
    from ({{ onomast.pack_table('place_aliases', columns) }}) as aliases
),

keyed as (
    select
        *,
        {{ onomast.place_key('spelling') }} as lookup_key
    from spellings
),

-- A spelling that could mean two places means neither.
lookups as (
    select
        lookup_level,
        lookup_key,
        min(place_id) as place_id,
        {{ dbt.bool_or('is_alias') }} as is_alias
    from keyed
    where lookup_key <> ''
    group by lookup_level, lookup_key
    having min(place_id) = max(place_id)
),

-- An empty place stands for its parent.
resolved as (
    select
        lookups.lookup_level,
        lookups.lookup_key,
        lookups.is_alias,
        coalesce(priors.place_id, places.parent_id) as place_id
    from lookups
    inner join places on lookups.place_id = places.place_id
    left join priors on lookups.place_id = priors.place_id
    union all
    select
        '~' as lookup_level,
        '' as lookup_key,
        false as is_alias,
        '' as place_id
)

select
    resolved.lookup_level,
    resolved.lookup_key,
    resolved.is_alias,
    priors.*,
    case priors.place_level
        {% for level in onomast.pack().levels %}
            when {{ onomast.literal(level.name) }} then {{ loop.index }}
        {% endfor %}
        when 'none' then {{ onomast.pack().levels | length + 1 }}
    end as level_position
from resolved
inner join priors on resolved.place_id = coalesce(priors.place_id, '')
order by resolved.lookup_level, resolved.lookup_key
