{# The probabilities of each person in a cell that names several. #}
{% macro scored_cells() %}
    {% set records = onomast.step('stg_onomast__records') %}
    {% set alone = onomast.step('stg_onomast__records', true) %}
    {% set columns = onomast.column_names(alone) %}
    {% set names = onomast.name_roles() | select('in', columns) | list %}
    {% set reading = onomast.study_reading(alone) %}
    {% set places = onomast.place_roles() | select('in', reading.roles) | list %}
    {% set method = onomast.setting('method') if onomast.setting('method') in onomast.methods() else 'full' %}
    {% set carried = ['dataset', 'record_id'] + places %}

    {# Most files have no such cell, and are spared the scoring. dbt parses it, to learn its refs. #}
    {% if not execute or run_query(onomast.cells_to_split(alone, names, carried) ~ ' limit 1').rows %}
        {% set roles = ['last_name', 'first_name', 'middle_name'] + places %}
        with candidates as ({{ onomast.cells_to_split(records, names, carried) }}),

        split_people as (
            with {{ onomast.split_cells('candidates', carried) }}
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
{% endmacro %}

{# Each person, once for `combined` and in a study once for `weighting`, with how much they count under each rule. #}
{% macro counted_people() %}
    {% set groups = onomast.groups() %}
    {% set carried = ['record_position', 'case_id', 'cluster', 'place_id', 'is_business', 'weight', 'group_label'] %}
    {% set carried = carried + onomast.each('p_geography_#', groups) %}

    with records as (
        select
            {{ (['dataset', 'record_id'] + carried) | join(', ') }},
            {% for g in groups %}known_{{ g }} as p_{{ g }}, factor_{{ g }}, {% endfor %}
            false as has_label,
            race_label is not null or is_hispanic is not null as is_answered,
            'combined' as estimator
        from {{ onomast.step('int_records__tilted') }}
        {% if not onomast.question() %}
            union all
            select
                {{ (['dataset', 'record_id'] + carried) | join(', ') }},
                {% for g in groups %}p_{{ g }}, 1 as factor_{{ g }}, {% endfor %}
                has_label,
                false as is_answered,
                'weighting' as estimator
            from ({{ onomast.method_rows(carried + ['has_label'], among=ref('onomast', 'study_methods')) }}) as weighted
        {% endif %}
    ),

    cells as (
        select * from {{ onomast.step('int_cells__scored') }}
    ),

    scored as (
        select
            dataset,
            record_id,
            record_position,
            case_id,
            cluster
        from {{ onomast.step('int_records__scored') }}
        where not is_business and coalesce(case_id, cluster) is not null
    ),

    cases as (
        select
            scored.dataset,
            scored.case_id,
            sum(coalesce(cells.n_people, 1)) as n,
            min(scored.record_position) as first_position
        from scored
        left join cells
            on scored.dataset = cells.dataset and scored.record_id = cells.record_id and cells.person = 1
        group by scored.dataset, scored.case_id
    ),

    clusters as (
        select
            dataset,
            cluster,
            count(*) as n
        from scored
        group by dataset, cluster
    ),

    -- A record's labels are those of the first person that it names.
    people as (
        select
            records.*,
            {% for g in groups %}
                coalesce(case when cells.person > 1 or not records.is_answered then cells.p_{{ g }} end, records.p_{{ g }}) as own_{{ g }},
            {% endfor %}
            coalesce(cells.person, 1) as person,
            cast(coalesce(cases.n, cells.n_people, 1) as bigint) as n_in_case,
            coalesce(clusters.n, 1) as n_in_cluster,
            records.record_position = coalesce(cases.first_position, records.record_position) as is_first_record
        from records
        left join cells on records.dataset = cells.dataset and records.record_id = cells.record_id
        left join cases on records.dataset = cases.dataset and records.case_id = cases.case_id
        left join clusters on records.dataset = clusters.dataset and records.cluster = clusters.cluster
        where not records.is_business and records.weight > 0
    )

    select
        dataset,
        estimator,
        record_id,
        person,
        place_id,
        weight,
        n_in_case,
        n_in_cluster,
        {% for g in groups %}
            p_geography_{{ g }},
            own_{{ g }} * (1 - own_{{ g }}) as doubt_{{ g }},
        {% endfor %}
        {{ onomast.tilted('own_') }},
        case when person = 1 then group_label end as group_label,
        has_label and person = 1 as has_label,
        {{ onomast.number(1) }} as portion_every_person,
        {{ onomast.number(1) }} / n_in_case as portion_every_case,
        case when is_first_record and person = 1 then {{ onomast.number(1) }} else 0 end as portion_first_named
    from people
{% endmacro %}
