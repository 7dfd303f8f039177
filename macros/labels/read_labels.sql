{#
    The rows of `answers`, a small relation of race, ethnicity and race_ethnicity with '' for a
    blank, with group_label, race_label, is_hispanic and, for each field, unread_<field>: its value
    if that was not recognised. `mapped` holds the user's own (label_value, target) pairs.
#}
{% macro read_labels(answers, mapped) %}
    {% set pack = onomast.pack() %}
    {% set fields = onomast.label_roles() %}
    {% set scope = '^(' ~ fields | join('|') ~ '):' %}

    with {{ onomast.label_spellings() }},

    given as (
        {% for field in fields %}
            select '{{ field }}' as field, label_value, {{ onomast.label_key('label_value') }} as label_key
            from (select distinct {{ field }} as label_value from {{ answers }} as answers) as found
            {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    mappings as (
        select
            case when {{ onomast.matches('label_value', scope) }}
                then {{ onomast.substitute('label_value', ':.*') }}
            end as field,
            {{ onomast.label_key(onomast.substitute('label_value', scope)) }} as label_key,
            {{ onomast.label_key('target') }} as target_key
        from {{ mapped }} as mapped
    ),

    mapped_values as (
        select given.field, given.label_value, mappings.target_key, mappings.field as named_field
        from given
        inner join mappings
            on given.label_key = mappings.label_key and given.field = coalesce(mappings.field, given.field)
    ),

    -- 1 and 0 are yes and no, unless the user says that another number is Hispanic.
    other_codes as (
        select mapped_values.label_value
        from mapped_values
        inner join spellings on mapped_values.target_key = spellings.label_key
        where mapped_values.field = 'ethnicity' and spellings.is_hispanic
            and {{ onomast.matches('mapped_values.label_value', '^(0|[2-9]|[1-9][0-9]+)([.]0+)?$') }}
    ),

    usual as (
        select * from given
        where not exists (
            select 1 from mapped_values as m
            where m.field = given.field and m.label_value = given.label_value
                and m.target_key not in (select label_key from spellings)
        )
    ),

    -- Readings to try, best first. A mapping to a race leaves the same code in ethnicity alone.
    -- A misspelt target stops the run, where falling back on the usual reading would hide it.
    candidates as (
        select field, label_value, target_key as label_key, case when named_field is null then 2 else 1 end as attempt
        from mapped_values
        union all
        select field, label_value, label_key, 3 from usual
        where field <> 'ethnicity' or label_key not in ('0', '1') or (select count(*) from other_codes) = 0
        union all
        -- Without the code in "2 - Black" or "Black (B)", or the census's "alone".
        {% set extras = '^([0-9]+ *[=:.)–-]|[a-z] [=–-] )| [(]([0-9]+|[a-z]{1,2})[)]$| alone' %}
        {% set bare = onomast.substitute(onomast.lower('label_value'), extras) %}
        select field, label_value, {{ onomast.label_key('bare') }}, 4
        from (select field, label_value, {{ bare }} as bare from usual) as bared
        where {{ onomast.matches('bare', '[a-z]{3}') }}
        {% for digits in range(1, 6) if pack.get('label_prefixes') %}
            union all
            select field, label_value, substr(label_key, 1, {{ digits }}), {{ 10 - digits }} from given
            where {{ onomast.matches('label_key', '^[0-9]+$') }}
        {% endfor %}
    ),

    readings as (
        select
            candidates.field,
            candidates.label_value,
            spellings.race_label,
            spellings.is_hispanic,
            row_number() over (
                partition by candidates.field, candidates.label_value
                order by candidates.attempt, spellings.precedence, spellings.race_label
            ) as choice
        from candidates
        inner join spellings on candidates.label_key = spellings.label_key
        where spellings.question in ('any', case candidates.field when 'ethnicity' then 'ethnicity' else 'race' end)
    ),

    -- Hispanic in any field is Hispanic. Only a combined field's race says "not Hispanic".
    merged as (
        select
            answers.*,
            {% for field in fields %}
                case when by_{{ field }}.field is null then answers.{{ field }} end as unread_{{ field }},
            {% endfor %}
            coalesce(by_{{ fields | join('.race_label, by_') }}.race_label) as race_label,
            case
                when by_{{ fields | join('.is_hispanic or by_') }}.is_hispanic then true
                {% if pack.get('ethnicity') %}
                    when by_race_ethnicity.race_label is not null then false
                {% endif %}
                else coalesce(by_{{ fields | join('.is_hispanic, by_') }}.is_hispanic)
            end as is_hispanic
        from {{ answers }} as answers
        {% for field in fields %}
            left join (select * from readings where field = '{{ field }}' and choice = 1) as by_{{ field }}
                on answers.{{ field }} = by_{{ field }}.label_value
        {% endfor %}
    )

    select
        *,
        {% if pack.get('ethnicity') %}
            case when is_hispanic then {{ onomast.literal(pack.ethnicity) }} when not is_hispanic then race_label end
        {% else %}
            race_label
        {% endif %} as group_label
    from merged
{% endmacro %}

{# A query for what to tell the user of values that read_labels did not recognise: a row a field. #}
{% macro label_problems(readings) %}
    {% set targets = onomast.groups() + ['not_hispanic'] * (onomast.pack().get('ethnicity') == 'hispanic') %}
    {% for field in onomast.label_roles() %}
        select
            'The {{ field }} column has ' || case
                -- So many may be people's names.
                when count(*) > 40 then 'over 40 different values that are not labels. Check that it is the right column.'
                else 'values that are not recognised: "'
                    || {{ dbt.listagg('unread', onomast.literal('", "'), 'order by unread') }}
                    || '". Map each with --label VALUE=GROUP (label_map in Python and dbt), where GROUP is '
                    || '{{ targets | join(", ") }} or unknown.'
                    {% if field == 'ethnicity' %}|| ' A column of races and ethnicities goes in --race-ethnicity.'{% endif %}
            end as problem
        from (
            select distinct substr({{ onomast.substitute('unread_' ~ field, '[\r\n]', ' ') }}, 1, 60) as unread
            from {{ readings }} as readings
            where unread_{{ field }} is not null
        ) as unread_values
        having count(*) > 0
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}

{% macro refuse_unread_labels(readings) %}
    {% for row in (run_query(onomast.label_problems(readings)).rows if execute else []) %}
        {{ onomast.refuse(row[0]) }}
    {% endfor %}
{% endmacro %}
