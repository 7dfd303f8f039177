{#
    Scores any relation: its own columns, then p_<group>, name_match and place_match.

        {{ onomast.impute(ref('defendants'), last_name='surname', zip='home_zip') }}
#}
{% macro impute(relation, method='full', explain=false, assume=none) %}
    {% do run_query(onomast.session_settings()) if execute and onomast.session_settings() %}
    {% set reading = onomast.read_places(relation, onomast.find_roles(relation, kwargs), kwargs | length > 0, assume) %}
    with {{ onomast.score(relation, reading.roles, [method], explain, reading) }}

    select
        {% for column in onomast.column_names(relation) %}
            {{ onomast.identifier(column) }},
        {% endfor %}
        {% for name, column in onomast.added_columns(method, explain).items() %}
            {{ column }} as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from posteriors
{% endmacro %}

{# What imputing adds to a record: each column's name, with its name in `posteriors`. #}
{% macro added_columns(method, explain) %}
    {% set columns = {} %}
    {% for g in onomast.groups() %}
        {% do columns.update({'p_' ~ g: 'onomast_p_' ~ method ~ '_' ~ g}) %}
    {% endfor %}
    {% do columns.update({'name_match': 'onomast_name_match', 'place_match': 'onomast_place_match'}) %}
    {% for step in ['place', 'last', 'first'] if explain %}
        {% for g in onomast.groups() %}
            {% do columns.update({'p_after_' ~ step ~ '_' ~ g: 'onomast_p_after_' ~ step ~ '_' ~ g}) %}
        {% endfor %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# What later steps need of a record besides. person_hash is null for a record with no name. #}
{% macro evidence_columns() %}
    {% set person %}
        coalesce(onomast_last_key, '') || '|' || coalesce(onomast_first_key, '') || '|'
        || coalesce(onomast_middle_key, '') || '|' || coalesce(onomast_place_id, '')
    {% endset %}
    onomast_is_business as is_business,
    onomast_place_id as place_id,
    case when coalesce(onomast_last_key, onomast_first_key, onomast_middle_key) is not null then md5({{ person }}) end as person_hash
{% endmacro %}

{# What int_records__scored keeps of `posteriors`. #}
{% macro score_columns(methods) %}
    {{ onomast.evidence_columns() }},
    {% for name in methods + ['after_place', 'after_last', 'after_first'] %}
        {% for g in onomast.groups() %}
            onomast_p_{{ name }}_{{ g }} as p_{{ name }}_{{ g }},
        {% endfor %}
    {% endfor %}
    onomast_name_match as name_match,
    onomast_place_match as place_match
{% endmacro %}
