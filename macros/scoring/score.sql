{#
    CTEs that end in `typed_records`: the rows of `relation`, with each role as text in a column
    onomast_<role>. A full name supplies the parts that a record lacks.
#}
{% macro typed_records(relation, roles) %}
    {% set text = {} %}
    {% for role, column in roles.items() %}
        {% do text.update({role: 'cast(' ~ onomast.identifier(column) ~ ' as ' ~ dbt.type_string() ~ ')'}) %}
    {% endfor %}
    {% set places = onomast.place_roles() | select('in', roles) | list %}

    {% if 'full_name' in roles %}
        {{ onomast.parse_full_names(relation ~ ' as records', text.full_name) }},
    {% endif %}

    {# It is read once for each role, and parsing is too dear to repeat. #}
    typed_records as {{ onomast.materialized() if 'full_name' in roles else onomast.not_materialized() }} (
        select
            *,
            {% for kind in onomast.name_kinds(roles) %}
                {% set own = text.get(kind ~ '_name', 'null') %}
                {% if 'full_name' in roles %}
                    coalesce(nullif(trim({{ own }}), ''), onomast_parsed_{{ kind }}, '')
                {% else %}
                    {{ onomast.join_key(own) }}
                {% endif %}
                as onomast_{{ kind }},
            {% endfor %}
            {% for role in places %}
                {{ text[role] }} as onomast_{{ role }},
            {% endfor %}
            {% for role in places %}
                {{ onomast.join_key(text[role]) if loop.length == 1 else 'coalesce(' ~ text[role] ~ ", '')" }}
                {{ "|| '|' ||" if not loop.last }}
            {% else %}
                ''
            {% endfor %}
            as onomast_place_key
        from {{ 'parsed_names' if 'full_name' in roles else relation ~ ' as records' }}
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
    Each distinct name and place is looked up once, then joined on.
#}
{% macro score(relation, roles, methods, steps=false) %}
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

    {{ onomast.typed_records(relation, roles) }},

    {{ onomast.place_evidence('typed_records', onomast.place_roles() | select('in', roles) | list) }},

    {% if kinds %}
        distinct_names as (
            {% for kind in kinds %}
                select distinct '{{ kind }}' as kind, onomast_{{ kind }} as raw_name from typed_records
                {{ 'union all' if not loop.last }}
            {% endfor %}
        ),

        {{ onomast.name_evidence('distinct_names', methods != ['full'], 'full' in methods) }},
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
                    {{ onomast.odds(g, method, used, kinds, is_nobody) }} as onomast_{{ name }}_{{ g }},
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
            {{ onomast.name_match(kinds | select('in', main_evidence) | list, is_business, is_nobody) }} as onomast_name_match,
            {{ 'places.place_level' if 'place' in main_evidence else "'none'" }} as onomast_place_match,
            {{ is_business }} as onomast_is_business,
            places.place_id as onomast_place_id
        from typed_records as records
        left join place_evidence as places on {{ onomast.same_key('records.onomast_place_key', 'places.onomast_place_key') }}
        {% for kind in kinds %}
            left join (select * from name_evidence where kind = '{{ kind }}') as {{ kind }}_names
                on {{ onomast.same_key('records.onomast_' ~ kind, kind ~ '_names.raw_name') }}
        {% endfor %}
        cross join {{ onomast.lookup('ref_nation') }} as nation
        {{ onomast.fence() }}
    ),

    {{ onomast.posteriors('evidence', scores) }}
{% endmacro %}
