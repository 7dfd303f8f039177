{#
    CTEs that end in `place_matches`: for each distinct combination of place columns in `source`,
    every place of the pack that it could mean. `place_role` is the column that names the place, or
    null where only the start of a code does.
#}
{% macro match_places(source, roles) %}
    {% set lookups = onomast.lookup('ref_place_lookups') %}
    {% set levels = {} %}
    {% for level in onomast.pack().levels %}
        {% do levels.update({level.name: level}) %}
    {% endfor %}
    {% set nests = levels.values() | map(attribute='within') | select | list %}
    {% set candidates = [] %}
    {% set chain = namespace(source='typed_places') %}

    typed_places as (
        select
            {% for role in roles %}
                {{ onomast.bare_code('onomast_' ~ role) }} as typed_{{ role }},
            {% endfor %}
            onomast_place_key
        from (
            select distinct
                {% for role in roles %}onomast_{{ role }}, {% endfor %}
                onomast_place_key
            from {{ source }}
        ) as distinct_places
        {{ onomast.fence() }}
    ),

    {# From coarse to fine, since a county's name or three digits need its state. #}
    {% for role in roles | reverse %}
        {% set level = levels.get(role, {}) %}
        {% set typed = 'typed_' ~ role %}
        {% if level.get('within') or role in nests %}
            {% set parent = 'code_' ~ level.within if level.get('within') in roles else none %}
            {% set whole = onomast.whole_code(typed, level, parent, levels[level.within].digits if parent else 0) %}
            {% set named = "coalesce(" ~ (parent or 'null') ~ ", '') || " ~ typed %}
            coded_{{ role }} as (
                select
                    wider.*,
                    coalesce(named.code, {{ whole }}) as code_{{ role }}
                from {{ chain.source }} as wider
                left join {{ lookups }} as named
                    on named.lookup_level = '{{ role }}'
                    and named.is_alias
                    and named.lookup_key = {{ onomast.place_key('coalesce(' ~ whole ~ ', ' ~ named ~ ')') }}
                {{ onomast.fence() }}
            ),
            {% set chain.source = 'coded_' ~ role %}
            {% for outer in levels.values() if outer.name in nests or outer.get('within') %}
                {% if outer.digits <= level.digits %}
                    {% do candidates.append({
                        'role': role if outer.name == role or outer.name not in nests else none,
                        'level': outer.name,
                        'code': 'left(code_' ~ role ~ ', ' ~ outer.digits | int ~ ')',
                    }) %}
                {% endif %}
            {% endfor %}
        {% elif role == 'place' %}
            {% for name in levels %}
                {% do candidates.append({'role': role, 'level': name, 'code': typed}) %}
            {% endfor %}
        {% else %}
            {% set code = onomast.without_extension(typed, level) if level.get('extension') else typed %}
            {% do candidates.append({'role': role, 'level': role, 'code': code}) %}
        {% endif %}
    {% endfor %}

    place_candidates as (
        select
            onomast_place_key,
            candidate,
            case candidate
                {% for candidate in candidates %}
                    when {{ loop.index }} then {{ onomast.literal(candidate.role) if candidate.role else 'null' }}
                {% endfor %}
                when 0 then ''
            end as place_role,
            case candidate
                {% for candidate in candidates %}
                    when {{ loop.index }} then {{ onomast.literal(candidate.level) }}
                {% endfor %}
                when 0 then '~'
            end as lookup_level,
            case candidate
                {% for candidate in candidates %}
                    when {{ loop.index }} then {{ candidate.code }}
                {% endfor %}
                when 0 then ''
            end as code
        from (
            select *, {{ onomast.each_integer(0, candidates | length) }} as candidate from {{ chain.source }}
        ) as numbered
        {{ onomast.fence() }}
    ),

    {# Candidate 0 is the whole country, which every record matches. Its level, ~, sorts last. #}
    place_matches as (
        select
            candidates.onomast_place_key,
            candidates.candidate,
            candidates.place_role,
            lookups.*
        from {{ lookups }} as lookups
        inner join (
            select *, {{ onomast.place_key('code') }} as lookup_key from place_candidates where code is not null
        ) as candidates
            on lookups.lookup_level = candidates.lookup_level and lookups.lookup_key = candidates.lookup_key
    )
{% endmacro %}

{# CTEs that end in `place_evidence`: the finest match, with Pr(group | place) as prior_<g> and textbook_<g>. #}
{% macro place_evidence(source, roles) %}
    {{ onomast.match_places(source, roles) }},

    place_evidence as (
        select
            {% for g in onomast.table_groups() %}
                {{ onomast.factor('log_prior_' ~ g) }} as prior_{{ g }},
                {{ onomast.factor('log_textbook_' ~ g) }} as textbook_{{ g }},
            {% endfor %}
            onomast_place_key,
            place_id,
            {{ onomast.one_of(onomast.pack().levels | map(attribute='name') | list + ['none'], 'level_position') }} as place_level,
            has_shared_surnames
        from (
            select
                *,
                row_number() over (partition by onomast_place_key order by level_position, candidate) as preference
            from place_matches
        ) as ranked
        where preference = 1
        {{ onomast.fence() }}
    )
{% endmacro %}
