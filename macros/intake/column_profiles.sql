{# The first rows of a relation's `columns`, as (column_id, cell) with the ids from 0. #}
{% macro sampled_cells(relation, columns) %}
    (
        select
            ids.column_id,
            case ids.column_id
                {% for column in columns %}
                    when {{ loop.index0 }} then cast(sampled.{{ onomast.identifier(column) }} as {{ dbt.type_string() }})
                {% endfor %}
            end as cell
        from (
            select {% for column in columns %}{{ onomast.identifier(column) }}{{ ',' if not loop.last }}{% endfor %}
            from {{ relation }} as records
            limit {{ [100, [2000, 20000 // [columns | length, 1] | max] | min] | max }}
        ) as sampled
        cross join (select {{ onomast.each_integer(0, columns | length - 1) }} as column_id) as ids
    )
{% endmacro %}

{#
    A query for what the values of each column look like, from `cells` (column_id, cell). It gives
    shares of the distinct values, and never a value.
#}
{% macro column_profiles(cells) %}
    {% set lookups = onomast.lookup('ref_place_lookups') %}
    {% set address = onomast.plain_address('cell') %}

    with distinct_cells as (
        select column_id, left(trim(cell), 200) as cell, count(*) as n
        from {{ cells }} as cells
        where trim(cell) <> ''
        group by column_id, left(trim(cell), 200)
    ),

    worded_cells as (
        select
            *,
            {{ onomast.words('cell') }} as words,
            {{ onomast.matches('cell', '^[="\' ]*[0-9]{4,5}(?:[ -]?[0-9]{4}|[.]0)?["-]?$') }} as is_zip,
            case when cell like '% %' then {{ address }} end as address
        from distinct_cells
        {{ onomast.fence() }}
    ),

    {# The first, second and last word tell a person's name in either order. #}
    ends as (
        select *, split_part(words, ' ', case nth when 3 then -1 else cast(nth as int) end) as word
        from (
            select column_id, cell, words, {{ onomast.each_integer(1, 3) }} as nth
            from worded_cells
            where {{ onomast.matches('words', '^[^ 0-9]+( [^ 0-9]+){0,4}$') }}
        ) as numbered
    ),

    bearers as (
        select
            ends.column_id,
            ends.cell,
            {% for nth in [1, 2, 3] %}
                {% for kind in ['first', 'last'] %}
                    max(case when ends.nth = {{ nth }} and listed.kind = '{{ kind }}' then listed.n_people else 0 end) as {{ kind }}_{{ nth }},
                {% endfor %}
            {% endfor %}
            max(ends.words) as words
        from {{ onomast.lookup('ref_names') }} as listed
        inner join ends on listed.name_key = ends.word
        group by ends.column_id, ends.cell
    ),

    {# Counties bear people's names, and tell nothing either way. #}
    place_names as (
        select distinct {{ onomast.substitute('lookup_key', '^[0-9]+') }} as place_name
        from {{ lookups }} as lookups
        where is_alias and lookup_level in ('county', 'state')
    ),

    judged as (
        select
            worded_cells.*,
            place_names.place_name is not null as is_place,
            bearers.words like '% %' and not {{ onomast.matches('bearers.words', '^(?:' ~ onomast.rule('particles') ~ ') [^ ]+$') }} and (
                first_1 > 0.5 * last_1 and last_3 > 0 or last_1 > 0 and first_2 > last_2 + 1000
            ) as is_person,
            bearers.words not like '% %' and first_1 + last_1 > 0 as is_name
        from worded_cells
        left join bearers on worded_cells.column_id = bearers.column_id and worded_cells.cell = bearers.cell
        left join place_names on nullif(replace(worded_cells.words, ' ', ''), '') = place_names.place_name
    )

    select
        column_id,
        cast(sum(n) as bigint) as n_filled,
        count(*) as n_distinct,
        {% for name, test in {
            'worded': onomast.matches('words', '[^ 0-9]') ~ ' and not ' ~ onomast.matches('words', '[0-9]{2}'),
            'zips': 'is_zip',
            'addresses': onomast.address_zip('address') ~ ' is not null or ' ~ onomast.address_state('address') ~ ' is not null',
            'places': 'is_place',
        }.items() %}
            avg(case when {{ test }} then {{ onomast.number(1) }} else 0 end) as {{ name }},
        {% endfor %}
        {% for name, test in {'people': 'is_person', 'names': 'is_person or is_name'}.items() %}
            coalesce(avg(case when is_place then null when {{ test }} then {{ onomast.number(1) }} else 0 end), 0) as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from judged
    group by column_id
{% endmacro %}

{# The same with holds_names: whether a column surely names people, whatever its header. #}
{% macro judged_columns(cells) %}
    select
        *,
        people >= 0.5 and places < 0.5 or names >= 0.75 and places < 0.6 and n_distinct >= 20 as holds_names
    from ({{ onomast.column_profiles(cells) }}) as profiles
{% endmacro %}
