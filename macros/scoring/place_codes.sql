{# The pack's levels of place, by name. #}
{% macro levels() %}
    {{ return(dict(zip(onomast.pack().levels | map(attribute='name'), onomast.pack().levels))) }}
{% endmacro %}

{# The levels whose codes begin with their parent's, and the widest of those parents. #}
{% macro nested_levels() %}
    {% set parents = onomast.pack().levels | map(attribute='within') | select | list %}
    {% set nested = [] %}
    {% for level in onomast.pack().levels if level.get('within') or level.name in parents %}
        {% do nested.append(level.name) %}
    {% endfor %}
    {{ return(nested) }}
{% endmacro %}

{# The roles that the columns in `roles` give: an address has a ZIP, and "Cook, IL" a state. #}
{% macro implied_roles(roles) %}
    {% set implied = roles | list + ['zip'] * ('address' in roles) + ['state'] * ('address' in roles or 'county' in roles) %}
    {% set usable = roles | list + onomast.levels() | list %}
    {{ return(onomast.place_roles() | select('in', implied) | select('in', usable) | list) }}
{% endmacro %}

{#
    CTEs that end in `coded_places`: each distinct onomast_place_key of `source`, with each role's
    tidied cell as typed_<role> and, for nested levels, its whole code as code_<role>. `assumed` is
    SQL for a place_id, whose code lends its start to short codes that lack their wider place.
#}
{% macro code_places(source, roles, assumed) %}
    {% set levels, nested = onomast.levels(), onomast.nested_levels() %}
    {% set chain = namespace(source='typed_places') %}

    bare_places as (
        select
            {% for role in roles %}
                {{ onomast.bare_code('onomast_' ~ role) }} as bare_{{ role }},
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

    typed_places as (
        select
            {% for role in roles %}
                {% if role == 'state' %}
                    coalesce(
                        nullif(bare_state, '')
                        {{ ', bare_address' if 'address' in roles }}
                        {{ ", trim(split_part(bare_county, ',', 2))" if 'county' in roles }}
                    )
                {% else %}
                    {% set cell = "split_part(bare_county, ',', 1)" if role == 'county' else 'bare_' ~ role %}
                    {{ onomast.respelt(cell, levels.get(role, {}).get('spellings', [])) }}
                {% endif %}
                as typed_{{ role }},
            {% endfor %}
            *
        from bare_places
        {{ onomast.fence() }}
    ),

    {# From coarse to fine, since a county's name or three digits need its state. #}
    {% for role in roles | reverse if role in nested %}
        {% set level, typed = levels[role], 'typed_' ~ role %}
        {% set within = level.get('within') %}
        {% set digits = levels[within].digits | int if within else 0 %}
        {% set parent %}
            coalesce(
                {{ 'code_' ~ within ~ ',' if within in roles }}
                case
                    when {{ onomast.matches(assumed, '^(?:' ~ nested | join('|') ~ '):.{' ~ digits ~ '}') }}
                        then left(split_part({{ assumed }}, ':', 2), {{ digits }})
                end
            )
        {% endset %}
        {% set whole = onomast.whole_code(typed, level, within and parent, digits) %}
        {% set named = 'coalesce(' ~ parent ~ ", '') || " ~ typed if within else typed %}
        coded_{{ role }} as (
            select
                wider.*,
                coalesce(named.code, {{ whole }}) as code_{{ role }}
            from {{ chain.source }} as wider
            left join (
                select lookup_key, code from {{ onomast.lookup('ref_place_lookups') }} as aliases
                where lookup_level = '{{ role }}' and place_level = '{{ role }}' and is_alias
            ) as named
                on named.lookup_key = {{ onomast.place_key('coalesce(' ~ whole ~ ', ' ~ named ~ ')') }}
            {{ onomast.fence() }}
        ),
        {% set chain.source = 'coded_' ~ role %}
    {% endfor %}

    coded_places as (select * from {{ chain.source }})
{% endmacro %}
