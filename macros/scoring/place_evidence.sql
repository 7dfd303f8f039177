{#
    The ways in which the `roles` of coded_places may name a place: each with its level, SQL for its
    code, and the role that names it, which is none where only the start of a finer code does.
#}
{% macro place_candidates(roles) %}
    {% set levels, nested = onomast.levels(), onomast.nested_levels() %}
    {% set parents = levels.values() | map(attribute='within') | list %}
    {% set candidates = [] %}
    {% for role in roles | reverse if role not in ['address', 'country'] %}
        {% if role in nested %}
            {% for outer in nested if levels[outer].digits <= levels[role].digits %}
                {% set code = 'left(code_' ~ role ~ ', ' ~ levels[outer].digits | int ~ ')' %}
                {% do candidates.append((outer, code, role if outer == role or outer not in parents else none)) %}
            {% endfor %}
        {% elif role == 'place' %}
            {% for name in levels %}{% do candidates.append((name, 'typed_place', role)) %}{% endfor %}
        {% elif levels.get(role, {}).get('extension') %}
            {% do candidates.append((role, onomast.without_extension('typed_' ~ role, levels[role]), role)) %}
        {% else %}
            {% do candidates.append((role, 'typed_' ~ role, role)) %}
        {% endif %}
    {% endfor %}
    {{ return(candidates) }}
{% endmacro %}

{#
    CTEs that end in `place_matches`: for each distinct onomast_place_key of `source`, every place of
    the pack that it could mean. Candidate -1 is the whole country, whose level is ~, and candidate 0
    is the `assumed` place.
#}
{% macro match_places(source, roles, assumed) %}
    {% set lookups = onomast.lookup('ref_place_lookups') %}
    {% set candidates = onomast.place_candidates(roles) %}
    {% set has_states = 'state' in roles and 'state' in onomast.nested_levels() %}
    {# In an address only two letters are surely meant as a state, since a longer word may be the town. #}
    {% set state = "case when bare_state <> '' or length(typed_state) = 2 then typed_state end" %}

    {{ onomast.code_places(source, roles, assumed) }},

    place_candidates as (
        select
            onomast_place_key,
            candidate,
            is_foreign_country,
            is_foreign_state,
            state_letters,
            case candidate
                when 0 then 'assumed'
                {% for _, _, role in candidates %}
                    when {{ loop.index }} then {{ onomast.literal(role) if role else 'null' }}
                {% endfor %}
            end as place_role,
            case candidate
                when -1 then '~'
                when 0 then split_part({{ assumed }}, ':', 1)
                {% for level, _, _ in candidates %}
                    when {{ loop.index }} then {{ onomast.literal(level) }}
                {% endfor %}
            end as lookup_level,
            case candidate
                when -1 then ''
                when 0 then substr({{ assumed }}, position(':' in {{ assumed }}) + 1)
                {% for _, code, _ in candidates %}
                    when {{ loop.index }} then {{ code }}
                {% endfor %}
            end as code
        from (
            select
                *,
                {{ onomast.names_a_place('typed_country') if 'country' in roles else 'false' }} as is_foreign_country,
                {{ 'code_state is null and ' ~ onomast.names_a_place(state) if has_states else 'false' }} as is_foreign_state,
                {{ 'left(' ~ onomast.lookup_key('typed_state') ~ ', 2)' if has_states else "''" }} as state_letters,
                {{ onomast.each_integer(-1, candidates | length) }} as candidate
            from coded_places
        ) as numbered
        {{ onomast.fence() }}
    ),

    place_matches as (
        select
            candidates.onomast_place_key,
            candidates.candidate,
            candidates.place_role,
            -- Abroad, a postcode is no ZIP. "Pensylvania" is not abroad: it starts as its ZIP's state does.
            case
                {% if has_states %}when candidates.place_role = 'zip' and states.code is not null then false{% endif %}
                when candidates.place_role in ('zip', 'assumed') then candidates.is_foreign_state or candidates.is_foreign_country
                else candidates.is_foreign_country and lookups.lookup_level in ('county', 'state')
            end as is_abroad,
            lookups.*
        from {{ lookups }} as lookups
        inner join (
            select *, {{ onomast.place_key('code') }} as lookup_key from place_candidates where code is not null
        ) as candidates
            on lookups.lookup_level = candidates.lookup_level and lookups.lookup_key = candidates.lookup_key
        {% if has_states %}
            left join (
                select code, left(lookup_key, 2) as letters from {{ lookups }} as states where lookup_level = 'state'
            ) as states
                on states.code = left(coalesce(lookups.parent_code, lookups.code), 2)
                and states.letters = case when candidates.place_role = 'zip' then candidates.state_letters end
        {% endif %}
    )
{% endmacro %}

{# CTEs that end in `place_evidence`: the finest match, with log Pr(group | place) as log_prior_<g> and log_textbook_<g>. #}
{% macro place_evidence(source, roles, assumed) %}
    {{ onomast.match_places(source, roles, assumed) }},

    place_evidence as (
        select
            {% for g in onomast.table_groups() %}
                log_prior_{{ g }},
                log_textbook_{{ g }},
            {% endfor %}
            onomast_place_key,
            place_id,
            {{ onomast.as_enum('place_level', onomast.levels() | list + ['none']) }} as place_level,
            has_shared_surnames
        from (
            select
                *,
                row_number() over (partition by onomast_place_key order by candidate < 1, level_position, candidate) as preference
            from place_matches
            where not is_abroad
        ) as ranked
        where preference = 1
        {{ onomast.fence() }}
    )
{% endmacro %}
