{#
    How `score` must read the places of a relation: `is_displayed` and `assumed`, both as SQL, and the
    `roles` that are worth using. A column that cannot be used is left out or, if `is_named`, refused.
    `part` is a column whose values come from different files, and so are judged apart.
#}
{% macro read_places(relation, roles, is_named, assume, part=none) %}
    {% set assumed = onomast.assumed_place(assume) %}
    {% set usable, displayed, places = dict(roles), [], {} %}
    {% for role in onomast.place_roles() if role in roles %}{% do places.update({role: roles[role]}) %}{% endfor %}
    {# A ZIP alone is read in one way only. #}
    {% if execute and places | reject('in', ['zip', 'place']) | list %}
        {% for found_in, role, verdict, problem in run_query(onomast.place_findings(relation, places, assumed, part or "''")).rows %}
            {% set told = problem | replace('{column}', 'the ' ~ role ~ ' column' ~ (' of ' ~ found_in if part else '')) %}
            {% if verdict == 'displayed' %}
                {% do displayed.append(found_in) %}
            {% elif verdict == 'stop' or verdict == 'unusable' and is_named %}
                {{ onomast.refuse(told ~ ' Name another column, or none.') }}
            {% else %}
                {% do usable.pop(role, none) if verdict != 'note' and not is_named %}
                {% do log('onomast: ' ~ told, info=true) %}
            {% endif %}
        {% endfor %}
    {% endif %}
    {% set is_displayed = (part ~ ' in (' ~ onomast.literals(displayed | sort) ~ ')' if part else 'true') if displayed else 'false' %}
    {{ return({'roles': usable, 'is_displayed': is_displayed, 'assumed': assumed}) }}
{% endmacro %}

{# The same for a study's staged records. They are read once. #}
{% macro study_reading(records) %}
    {% set given = onomast.column_names(records) | select('in', onomast.name_roles() + onomast.place_roles()) | list %}
    {% set reading = onomast.study_memory().get('onomast_reading') or onomast.read_places(
        records, dict(zip(given, given)), onomast.named_roles() | length > 0, onomast.setting('assume'), 'dataset'
    ) %}
    {% do onomast.study_memory().update({'onomast_reading': reading}) %}
    {{ return(reading) }}
{% endmacro %}

{% macro refuse_bad_places(records) %}{% do onomast.study_reading(records) %}{% endmacro %}

{# SQL for the place_id that `assume` names: as role -> value, or as one or more texts ROLE=VALUE. #}
{% macro assumed_place(assume) %}
    {% set values = dict(assume) if assume is mapping else {} %}
    {% for pair in ([assume] if assume is string else assume or []) if assume is not mapping %}
        {% do values.update({pair.partition('=')[0] | trim | replace('-', '_'): pair.partition('=')[2]}) %}
    {% endfor %}
    {% set nowhere = 'cast(null as ' ~ dbt.type_string() ~ ')' %}
    {% if not execute or not values %}{{ return(nowhere) }}{% endif %}

    {% set finest = onomast.place_roles() | select('in', values) | first %}
    {% set query %}
        with {{ onomast.typed_records('(select * from ' ~ onomast.text_rows(values | list, [values.values() | list]) ~ ' as given)', dict(zip(values, values))) }},
        {{ onomast.match_places('typed_records', onomast.implied_roles(values), nowhere) }}
        select place_id from place_matches where place_role = '{{ finest }}' order by level_position, candidate
    {% endset %}
    {% set found = run_query(query).rows if values | reject('in', onomast.place_roles()) | list == [] %}
    {% if not found %}
        {{ onomast.refuse('`assume` names no place that the pack knows. Give a role and its value, as in county=12011.') }}
    {% endif %}
    {{ return(onomast.literal(found[0][0])) }}
{% endmacro %}
