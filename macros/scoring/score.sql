{#
    CTEs that end in `typed_records`: the rows of `relation`, with each role as text in a column
    onomast_<role>. A full name supplies the parts that a record lacks, and an address its ZIP.
    `is_displayed` is SQL for whether a record's tract is written as the Census displays it.
#}
{% macro typed_records(relation, roles, is_displayed='false') %}
    {% set text = {} %}
    {% for role, column in roles.items() %}
        {% do text.update({role: 'cast(' ~ onomast.identifier(column) ~ ' as ' ~ dbt.type_string() ~ ')'}) %}
    {% endfor %}
    {% set blank = 'cast(null as ' ~ dbt.type_string() ~ ')' %}
    {% set places = onomast.implied_roles(roles) %}
    {% if 'address' in roles %}
        {% set address = onomast.plain_address(text.address) %}
        {% set zip = 'coalesce(nullif(trim(' ~ text.get('zip', blank) ~ "), ''), " ~ onomast.address_zip(address) ~ ')' %}
        {% do text.update({'zip': zip, 'address': onomast.address_state(address)}) %}
    {% endif %}
    {% if 'tract' in roles %}
        {% set tract = 'case when ' ~ is_displayed ~ ' then ' ~ onomast.with_tract_suffix(text.tract) ~ ' else ' ~ text.tract ~ ' end' %}
        {% do text.update({'tract': tract}) %}
    {% endif %}

    {% if 'full_name' in roles %}
        {% set wanted %}
            case when {% for role in ['last_name', 'first_name'] %}coalesce(trim({{ text.get(role, blank) }}), '') = '' {{ 'or ' if loop.first }}{% endfor %}
                then {{ text.full_name }}
            end
        {% endset %}
        {{ onomast.parse_full_names(relation ~ ' as records', wanted) }},
    {% endif %}

    {# It is read once for each role, and parsing is too dear to repeat. #}
    typed_records as {{ onomast.not_materialized() if 'full_name' not in roles }} (
        select
            *,
            {% for role in places %}
                {{ onomast.join_key('onomast_' ~ role) if loop.length == 1 else "coalesce(onomast_" ~ role ~ ", '')" }}
                {{ "|| '|' ||" if not loop.last }}
            {% else %}
                ''
            {% endfor %}
            as onomast_place_key
        from (
            select
                *
                {% for kind in onomast.name_kinds(roles) %}
                    {% set own = text.get(kind ~ '_name', blank) %}
                    {% if 'full_name' in roles %}
                        , coalesce(nullif(trim({{ own }}), ''), onomast_parsed_{{ kind }}, '')
                    {% else %}
                        , {{ onomast.join_key(own) }}
                    {% endif %}
                    as onomast_{{ kind }}
                {% endfor %}
                {% for role in places %}
                    , {{ text.get(role, blank) }} as onomast_{{ role }}
                {% endfor %}
            from {{ 'parsed_names' if 'full_name' in roles else relation ~ ' as records' }}
        ) as texts
        {{ onomast.computed_once() if 'full_name' in roles }}
    )
{% endmacro %}

{% macro name_kinds(roles) %}
    {% set kinds = [] %}
    {% for kind in ['last', 'first', 'middle'] if kind ~ '_name' in roles or 'full_name' in roles %}
        {% do kinds.append(kind) %}
    {% endfor %}
    {{ return(kinds) }}
{% endmacro %}

{#
    CTEs that end in `posteriors`: the rows of `relation` with onomast_p_<method>_<g> for each of
    `methods`, and onomast_name_match, _place_match, _is_business, _place_id and _<kind>_key.
    `steps` adds after_place, after_last and after_first: the last method's evidence so far.
    `reading` is what read_places found. Each distinct name and place is looked up once, then joined on.
#}
{% macro score(relation, roles, methods, steps, reading) %}
    {# While dbt parses, the roles may not be known yet, so it is told of every table here. #}
    {% for table in ['ref_names', 'ref_unlisted_names', 'ref_common_surnames', 'ref_surname_odds', 'ref_spelling'] %}
        {% do ref('onomast', table) %}
    {% endfor %}
    {% set groups = onomast.table_groups() %}
    {% set scores = {} %}
    {% for method in methods %}
        {% if method not in onomast.methods() %}
            {{ exceptions.raise_compiler_error(method ~ ' is not a SQL method. Use ' ~ onomast.methods() | join(', ')) }}
        {% endif %}
        {% do scores.update({method: (method, onomast.methods()[method])}) %}
    {% endfor %}
    {% set main, main_evidence = scores[methods[-1]] %}
    {% for step in ['place', 'last', 'first'] if steps %}
        {% do scores.update({'after_' ~ step: (main, main_evidence | select('in', ['place', 'last', 'first'][:loop.index]) | list)}) %}
    {% endfor %}
    {% set kinds = onomast.name_kinds(roles) %}
    {% set has_pair = 'first' in kinds and 'last' in kinds %}

    {{ onomast.typed_records(relation, roles, reading.is_displayed) }},

    {{ onomast.place_evidence('typed_records', onomast.implied_roles(roles), reading.assumed) }},

    {% if kinds %}
        distinct_names as (
            {% for kind in kinds %}
                select distinct '{{ kind }}' as kind, onomast_{{ kind }} as raw_name from typed_records
                {{ 'union all' if not loop.last }}
            {% endfor %}
        ),

        {{ onomast.name_evidence('distinct_names', methods != ['full'], 'full' in methods, kinds | length > 1) }},
    {% endif %}

    {% set is_business %}(false{% for kind in kinds %} or {{ kind }}_names.is_business{% endfor %}){% endset %}
    {% set is_nobody %}
        ({{ is_business }}{% if has_pair %} or (first_names.pair_bits & last_names.pair_bits) > 0{% endif %})
    {% endset %}

    evidence as (
        select
            records.*,
            {% for name, (method, used) in scores.items() %}
                {% for g in groups %}
                    {{ onomast.log_odds(g, method, used, kinds, is_nobody) }} as onomast_{{ name }}_{{ g }},
                {% endfor %}
            {% endfor %}
            {% for g in groups %}
                nation.share_{{ g }} as onomast_national_{{ g }},
            {% endfor %}
            {% for kind in ['last', 'first', 'middle'] %}
                {% if kind in kinds %}
                    case when not {{ is_nobody }} then nullif({{ kind }}_names.name_key, '') end
                {% else %}
                    cast(null as {{ dbt.type_string() }})
                {% endif %}
                as onomast_{{ kind }}_key,
            {% endfor %}
            {{ 'matches.name_match' if onomast.setting('engine') else 'cast(matches.name_match as ' ~ dbt.type_string() ~ ')' }} as onomast_name_match,
            {{ 'places.place_level' if 'place' in main_evidence else "'none'" }} as onomast_place_match,
            {{ is_business }} as onomast_is_business,
            places.place_id as onomast_place_id
        from typed_records as records
        left join place_evidence as places on {{ onomast.same_key('records.onomast_place_key', 'places.onomast_place_key') }}
        {% for kind in kinds %}
            left join (select * from name_evidence where kind = '{{ kind }}') as {{ kind }}_names
                on {{ onomast.same_key('records.onomast_' ~ kind, kind ~ '_names.raw_name') }}
        {% endfor %}
        left join {{ onomast.lookup('ref_name_matches') }} as matches
            on true
                {% for kind in ['last', 'first', 'middle'] %}
                    and matches.{{ kind }}_found = case
                        when {{ is_business }} then -1
                        when {{ is_nobody }} then 0
                        else {{ kind ~ '_names.found' if kind in kinds and kind in main_evidence else 0 }}
                    end
                {% endfor %}
        cross join {{ onomast.lookup('ref_nation') }} as nation
        {{ onomast.fence() }}
    ),

    {{ onomast.posteriors('evidence', scores) }}
{% endmacro %}
