{% set records = ref('stg_onomast__records') %}
{% set columns = onomast.column_names(records) %}
{% set names = onomast.name_roles() | select('in', columns) | list %}
{% set reading = onomast.study_reading(records) %}
{% set places = onomast.place_roles() | select('in', reading.roles) | list %}
{% set method = onomast.setting('method') if onomast.setting('method') in onomast.methods() else 'full' %}
{% set candidates = onomast.cells_to_split(records, names, ['dataset', 'record_id'] + places) %}

{# Most files have no such cell, and are spared the scoring. dbt parses it, to learn its refs. #}
{% if not execute or run_query(candidates ~ ' limit 1').rows %}
    {% set roles = ['last_name', 'first_name', 'middle_name'] + places %}
    with candidates as ({{ candidates }}),

    split_people as (
        with {{ onomast.split_cells('candidates', ['dataset', 'record_id'] + places) }}
        select * from cell_people
        {{ onomast.computed_once() }}
    ),

    {{ onomast.score('split_people', dict(zip(roles, roles)), [method], false, reading) }}

    select
        dataset,
        record_id,
        {% for g in onomast.groups() %}
            onomast_p_{{ method }}_{{ g }} as p_{{ g }},
        {% endfor %}
        cast(person as integer) as person,
        cast(n_people as integer) as n_people
    from posteriors
{% else %}
    select
        dataset,
        record_id,
        {% for g in onomast.groups() %}
            {{ onomast.number(0) }} as p_{{ g }},
        {% endfor %}
        1 as person,
        1 as n_people
    from {{ records }}
    where 1 = 0
{% endif %}
