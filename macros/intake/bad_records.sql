{#
    A query for what is wrong with a column of `cells` (dataset, record_position, cell), whose `kind`
    is key, weight or probability. It has a row for each dataset at fault, and quotes no cell.
#}
{% macro cell_problems(cells, kind) %}
    {% set text = dbt.type_string() %}
    {% set number = onomast.to_number('cell') %}

    select
        dataset,
        case
            {% if kind == 'key' %}
                when n_repeats > 0 then 'The key {column} is blank or repeated in ' || cast(n_repeats as {{ text }})
                    || ' records. Name no key, to number the rows, and tie rows together with a case id or a cluster.'
            {% else %}
                when n_bad > 0 then 'Column {column} has ' || cast(n_bad as {{ text }})
                    || ' cells that are not numbers of zero or more (first: record ' || cast(first_bad as {{ text }})
                    || '). Mend them, with a point for decimals and no per cent sign.'
                else 'Every value of {column} is zero. Check that it is the right column.'
            {% endif %}
        end as problem
    from (
        select
            dataset,
            {% if kind == 'key' %}
                count(*) - count(distinct nullif(trim(cell), '')) as n_repeats
            {% else %}
                count(case when is_bad then 1 end) as n_bad,
                min(case when is_bad then record_position end) as first_bad,
                max(number) as largest
            {% endif %}
        from (
            select
                *,
                {{ number }} as number,
                coalesce(
                    {{ number }} not between 0 and 1e100,
                    {{ "lower(trim(coalesce(cell, ''))) not in (" ~ onomast.literals(onomast.spec().blanks) ~ ')' if kind == 'probability' else 'true' }}
                ) as is_bad
            from {{ cells }} as cells
        ) as read_cells
        group by dataset
    ) as tallies
    where {{ {'key': 'n_repeats > 0', 'weight': 'n_bad > 0 or largest = 0', 'probability': 'n_bad > 0'}[kind] }}
{% endmacro %}

{# Stops the build if the staged records could not give a right result. #}
{% macro refuse_bad_records(records) %}
    {% if execute and not run_query('select 1 from ' ~ records ~ ' as records limit 1').rows %}
        {{ onomast.refuse('The relation has no records. Check that it is the right one.') }}
    {% endif %}
    {% for kind, column in {'key': 'record_id', 'weight': 'weight'}.items() if execute and onomast.setting(kind) %}
        {# In a warehouse the key orders the records, and a message must not quote it. #}
        {% set position = onomast.row_position() if kind == 'weight' and onomast.setting('key') else 'record_position' %}
        {% set cells %}
            (select dataset, {{ position }} as record_position, cast({{ column }} as {{ dbt.type_string() }}) as cell from {{ records }} as records)
        {% endset %}
        {% for dataset, problem in run_query(onomast.cell_problems(cells, kind)).rows %}
            {{ onomast.refuse(dataset ~ ': ' ~ problem | replace('{column}', '"' ~ onomast.header_of(kind) ~ '"')) }}
        {% endfor %}
    {% endfor %}
{% endmacro %}
