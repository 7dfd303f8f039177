{#
    A query for what whole columns of places show, which no single record could. It has a row for
    each finding in each `part` of the relation: part, role, problem, and what follows from it.

    stop       the column is useless, and no finer place makes up for it
    unusable   the same with a finer place, or its numbers are not the pack's codes
    doubtful   none of its few values matches
    note       worth telling
    displayed  tracts are written as the Census displays them
#}
{% macro place_findings(relation, roles, assumed, part="''") %}
    {% set places = onomast.implied_roles(roles) %}
    {% set coded = places | select('in', onomast.nested_levels()) | list %}
    {% set judged = places | select('in', roles) | reject('in', ['address', 'country']) | list %}
    {% set lookups = onomast.lookup('ref_place_lookups') %}
    {% set text = dbt.type_string() %}

    with {{ onomast.typed_records(relation, roles) }},

    tallies as (
        select
            {% for role in places %}max(onomast_{{ role }}) as onomast_{{ role }}, {% endfor %}
            {{ part }} as part,
            onomast_place_key,
            count(*) as n
        from typed_records
        group by {{ part ~ ',' if part != "''" }} onomast_place_key
    ),

    {{ onomast.match_places('tallies', places, assumed) }},

    matched as (
        select
            onomast_place_key,
            {% for role in judged %}
                max(case when place_role = '{{ role }}' then 1 else 0 end) as has_{{ role }},
            {% endfor %}
            max(case when place_role = 'zip' and is_abroad then 1 else 0 end) as is_abroad,
            max(case when place_role = 'zip' and place_level = 'zip' then parent_code end) as zip_county,
            max(case when lookup_level = 'county' and candidate > 0 then 1 else 0 end) as in_county
        from place_matches
        group by onomast_place_key
    ),

    places as (
        select
            tallies.part,
            tallies.n,
            coded_places.*,
            {% for role in judged %}matched.has_{{ role }}, {% endfor %}
            {% if 'tract' in coded %}
                {{ onomast.matches('typed_tract', '^[0-9]{1,4}[.][0-9]{1,2}$') }} as is_dotted,
                {{ onomast.matches('typed_tract', '^[0-9]{1,4}$') }} as is_short,
                case when displayed.code is null then 0 else 1 end as has_displayed,
            {% endif %}
            matched.is_abroad,
            matched.zip_county,
            matched.in_county
        from tallies
        inner join coded_places on {{ onomast.same_key('tallies.onomast_place_key', 'coded_places.onomast_place_key') }}
        inner join matched on {{ onomast.same_key('tallies.onomast_place_key', 'matched.onomast_place_key') }}
        {% if 'tract' in coded %}
            left join (select lookup_key, code from {{ lookups }} as tracts where lookup_level = 'tract') as displayed
                on displayed.lookup_key = case
                    when {{ onomast.matches('typed_tract', '^[0-9]{1,4}$') }}
                        then {{ onomast.place_key("left(code_tract, 5) || lpad(typed_tract, 4, '0') || '00'") }}
                end
        {% endif %}
    ),

    facts as (
        select
            {% for role in judged %}
                sum(case when bare_{{ role }} <> '' then n else 0 end) as n_{{ role }},
                sum(has_{{ role }} * n) as n_found_{{ role }},
            {% endfor %}
            {# 0 and the high nineties are the usual codes for unknown. #}
            {% for role, number in [('state', '^0*(?:[1-9]|[1-8][0-9]|[1-9][0-9]{2,})$'), ('county', '^0*(?:[1-9][0-9]?|[1-8][0-9]{2})$')] if role in judged and role in coded %}
                {% set is_number = onomast.matches('bare_' ~ role, number) ~ (' and code_county is not null' if role == 'county' else '') %}
                {% set code = 'code_county' if role == 'county' else 'bare_state' %}
                count(distinct case when {{ is_number }} then {{ code }} end) as n_{{ role }}_numbers,
                count(distinct case when {{ is_number }} and has_{{ role }} = 0 then {{ code }} end) as n_odd_{{ role }}_numbers,
                {% if role == 'county' %}
                    {# A state's own short numbers match half the time, but long ones, such as ids, only by rare chance. #}
                    count(distinct case when {{ onomast.matches('bare_county', '^[0-9]{4,}$') }} then bare_county end) as n_long_numbers,
                    count(distinct case when has_county = 1 then code_county end) as n_counties,
                    sum(case when {{ is_number }} and length(zip_county) = 5 then n else 0 end) as n_beside_zips,
                    sum(case when {{ is_number }} and zip_county = code_county then n else 0 end) as n_in_their_zips,
                {% endif %}
            {% endfor %}
            {% if 'tract' in coded %}
                sum(case when is_dotted then 1 else 0 end) > 0
                or sum(has_displayed) > sum(case when is_short then has_tract else 0 end) as is_displayed,
                sum(case when is_short then (has_displayed - has_tract) * n else 0 end) as n_gained,
                sum(case when code_tract is not null then in_county * n else 0 end) as n_in_counties,
            {% endif %}
            sum(is_abroad * n) as n_abroad,
            part
        from places
        group by part
    ),

    settled as (
        select
            {% for role in judged %}
                n_found_{{ role }} {{ '+ case when is_displayed then n_gained else 0 end' if role == 'tract' and role in coded }} as n_matched_{{ role }},
            {% endfor %}
            facts.*
        from facts
    )

    {% for role in judged %}
        select
            part,
            '{{ role }}' as role,
            case
                when n_{{ role }} < 100 then 'doubtful'
                when 0 {% for finer in judged[:loop.index0] %} + n_matched_{{ finer }}{% endfor %} > 0 then 'unusable'
                else 'stop'
            end as verdict,
            'None of the ' || cast(n_{{ role }} as {{ text }}) || ' values in {column} is a {{ role }} that the pack knows.' as problem
        from settled
        where n_{{ role }} > 0 and n_matched_{{ role }} = 0
        union all
        {% if role in ['state', 'county'] and role in coded %}
            select part, '{{ role }}', 'unusable', 'The numbers in {column} are not FIPS codes of {{ "states" if role == "state" else "counties" }}.'
            from settled
            where n_matched_{{ role }} > 0 and (
                n_odd_{{ role }}_numbers >= 2 and n_odd_{{ role }}_numbers > 0.2 * n_{{ role }}_numbers
                {% if role == 'county' %}
                    or n_beside_zips >= 3 and n_in_their_zips < 0.25 * n_beside_zips
                    or n_long_numbers >= 20 and n_counties < 0.2 * n_long_numbers
                {% endif %}
            )
            union all
        {% elif role == 'tract' and role in coded %}
            select part, 'tract', 'displayed', '' from settled where is_displayed
            union all
            select
                part,
                'tract',
                'note',
                {{ onomast.percent('(1 - 1.0 * n_matched_tract / n_in_counties)') }}
                || ' of the tracts in {column} are not those of 2020, and look like those of 2010. Their records fall back on a wider place.'
            from settled
            where n_matched_tract > 0 and n_in_counties - n_matched_tract > greatest(1, 0.05 * n_in_counties)
            union all
        {% endif %}
    {% endfor %}
    select
        part,
        'zip' as role,
        'note' as verdict,
        cast(n_abroad as {{ text }}) || ' records have a foreign state or country, so their postcodes are not read as ZIPs.' as problem
    from settled
    where n_abroad > 0 {{ 'and (n_state = 0 or n_matched_state > 0)' if 'state' in judged }}
{% endmacro %}
