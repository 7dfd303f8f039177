{# A query for what to tell the user of values that read_labels did not recognise: a row a field. #}
{% macro label_problems(readings) %}
    {% set targets = onomast.groups() + ['not_hispanic'] * (onomast.pack().get('ethnicity') == 'hispanic') %}
    {% set suggestion %}'--label "' || cell || '=' || likely || '"'{% endset %}

    with answers as (
        {% for field in onomast.label_roles() %}
            select distinct
                '{{ field }}' as column_id,
                substr({{ onomast.substitute(field, '[\r\n]', ' ') }}, 1, 60) as cell,
                unread_{{ field }} is not null as is_unread,
                likely_{{ field }} as likely
            from {{ readings }} as readings
            where {{ field }} <> ''
            {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    unread as (select * from answers where is_unread),

    strange as (select * from unread where likely is null and {{ onomast.yes_or_no('lower(cell)') }} is null),

    {# In the wrong column, most values are unknown, and even a few may be people's names. #}
    private as (
        select profiles.column_id
        from ({{ onomast.column_profiles('strange') }}) as profiles
        inner join (select column_id, count(*) as n from answers group by column_id) as sizes
            on profiles.column_id = sizes.column_id
        where people > 0.2 or (names > 0.2 or places > 0.2) and n_distinct > 0.5 * sizes.n
    )

    select
        'The ' || unread.column_id || ' column has ' || case
            when count(*) > 40 or max(private.column_id) is not null
                then cast(count(*) as {{ dbt.type_string() }}) || ' different values that are not labels, and may be names. '
                || 'Check that it is the right column, or map each with --label VALUE=GROUP.'
            else 'values that are not recognised: "'
                || {{ dbt.listagg('cell', onomast.literal('", "'), 'order by cell') }}
                || '". Map each with --label VALUE=GROUP (label_map in Python and dbt), where GROUP is '
                || '{{ targets | join(", ") }} or unknown.'
                || case when count(likely) = 0 then '' else ' Likely: '
                    || {{ dbt.listagg(suggestion, "' '", 'order by cell') }} || '.'
                end
                || case when unread.column_id = 'ethnicity' then ' A column of races and ethnicities goes in --race-ethnicity.' else '' end
        end as problem
    from unread
    left join private on unread.column_id = private.column_id
    group by unread.column_id
{% endmacro %}

{% macro refuse_unread_labels(readings) %}
    {% set problems = onomast.label_problems(readings) %}
    {% set unread = 'select distinct dataset from ' ~ readings ~ ' as readings where coalesce(unread_' ~ onomast.label_roles() | join(', unread_') ~ ') is not null' %}
    {% set datasets = run_query(unread).rows | map('first') | sort if execute %}
    {% if datasets %}
        {{ onomast.refuse(datasets | join(', ') ~ ': ' ~ run_query(problems).rows | map('first') | sort | join(' ')) }}
    {% endif %}
{% endmacro %}
