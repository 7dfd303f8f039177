{{ config(materialized='onomast_incremental' if onomast.setting('key') else 'table') }}

{% set records = ref('stg_onomast__records') %}
{% set carried = onomast.column_names(records) | reject('in', onomast.name_roles() + onomast.place_roles()) | list %}
{% set reading = onomast.study_reading(records) %}
{% set methods = onomast.methods() | list %}
{% set source = 'unscored' if onomast.setting('key') else records %}
{% set ctes = onomast.score(source, reading.roles, methods, true, reading) %}
{% set scores = onomast.score_columns(methods) %}

{% if onomast.setting('key') %}
    {{ onomast.score_changes(records, carried, ctes, scores) }}
{% else %}
    with {{ ctes }}

    select
        {{ carried | join(', ') }},
        {{ scores }}
    from posteriors
{% endif %}
