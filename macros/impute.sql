{#
    Scores any relation: its own columns, then p_<group>, name_match and place_match.

        {{ onomast.impute(ref('defendants'), last_name='surname', zip='home_zip') }}
#}
{% macro impute(relation, method='full', explain=false) %}
    {% do run_query(onomast.session_settings()) if execute and onomast.session_settings() %}
    with {{ onomast.score(relation, onomast.find_roles(relation, kwargs), [method], explain) }}

    select
        {% for column in onomast.column_names(relation) %}
            {{ onomast.identifier(column) }},
        {% endfor %}
        {{ onomast.imputed_columns(method, explain) }}
    from posteriors
{% endmacro %}

{# What imputing adds to a record, as a select list over `posteriors`. #}
{% macro imputed_columns(method, explain) %}
    {% for g in onomast.groups() %}
        onomast_p_{{ method }}_{{ g }} as p_{{ g }},
    {% endfor %}
    onomast_name_match as name_match,
    onomast_place_match as place_match
    {% for step in ['place', 'last', 'first'] if explain %}
        {% for g in onomast.groups() %}
            , onomast_p_after_{{ step }}_{{ g }} as p_after_{{ step }}_{{ g }}
        {% endfor %}
    {% endfor %}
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
