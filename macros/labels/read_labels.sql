{#
    The rows of `answers`, a small relation of race, ethnicity and race_ethnicity with '' for a
    blank, with group_label, race_label, is_hispanic, label_note and, for each field, unread_<field>
    (its value if that was not recognised) and likely_<field> (what that may mean). `mapped` holds
    the user's own (label_value, target) pairs, and `headers` each (field, header).
#}
{% macro read_labels(answers, mapped, headers) %}
    {% set pack = onomast.pack() %}
    {% set fields = onomast.label_roles() %}
    {% set scope = '^(' ~ fields | join('|') ~ '):' %}
    {% set codes = [] %}
    {% for scheme in pack.get('label_codes', []) %}
        {% for target, values in scheme.codes.items() %}
            {% for value in values %}{% do codes.append([scheme.header, value, target]) %}{% endfor %}
        {% endfor %}
    {% endfor %}

    with {{ onomast.label_spellings() }},

    cells as (
        {% for field in fields %}
            select distinct '{{ field }}' as field, {{ field }} as cell from {{ answers }} as answers
            {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    -- A cell may hold several answers. It is cut at ever weaker marks, until every piece is known.
    cuts as (
        select field, cell, 0 as cut, cell as label_value from cells
        {% for marks in ['[;|\n]', '[;|\n,]', '[;|\n,/&+]| [Aa][Nn][Dd] '] %}
            union all
            select field, cell, {{ loop.index }}, {{ onomast.each_piece('marked', "';'") }}
            from (
                select *, {{ onomast.substitute(onomast.substitute('cell', '[]["{}]'), marks, ';') }} as marked from cells
            ) as marked_cells
            -- W/M is a white man.
            where (marked <> cell or cell like '%;%')
                {{ 'and not ' ~ onomast.matches('marked', '(^|;) *[A-Za-z] *(;|$)') if loop.last }}
        {% endfor %}
    ),

    given as (
        select field, label_value, {{ onomast.label_key('label_value') }} as label_key
        from (select distinct field, label_value from cuts) as found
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
        -- Bare numbers mean different things on each form, so only a form's own header decides them.
        select usual.field, usual.label_value, {{ onomast.label_key('codes.target') }}, 3
        from usual
        inner join {{ headers }} as headers on usual.field = headers.field
        inner join {{ onomast.text_rows(['header', 'code', 'target'], codes) }} as codes on usual.label_key = codes.code
        where false
            {% for scheme in pack.get('label_codes', []) %}
                or codes.header = {{ onomast.literal(scheme.header) }} and {{ onomast.matches(onomast.label_key('headers.header'), scheme.header) }}
            {% endfor %}
        union all
        select field, label_value, label_key, 4 from usual
        where field <> 'ethnicity' or label_key not in ('0', '1') or (select count(*) from other_codes) = 0
        union all
        {% for target, pattern in pack.get('label_patterns', {}).items() %}
            select field, label_value, '{{ target | replace("_", "") }}', 5 from usual
            where {{ onomast.matches('trim(label_value)', pattern) }}
            union all
        {% endfor %}
        -- Without the code in "2 - Black" or "Black (B)", or the census's "alone".
        {% set extras = '^([0-9]+ *[=:.)–-]|[a-z] [=–-] )| [(]([0-9]+|[a-z]{1,2}|united states of america)[)]$| alone' %}
        {% set bare = onomast.substitute(onomast.lower('label_value'), extras) %}
        select field, label_value, {{ onomast.label_key('bare') }}, 6
        from (select field, label_value, {{ bare }} as bare from usual) as bared
        where {{ onomast.matches('bare', '[a-z]{3}') }}
        {% for digits in range(1, 6) if pack.get('label_prefixes') %}
            union all
            select field, label_value, substr(label_key, 1, {{ digits }}), {{ 20 - digits }} from given
            where {{ onomast.matches('label_key', '^[0-9]+$') }}
        {% endfor %}
    ),

    pieces as (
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

    -- Hispanic beside anything is Hispanic, and two races are the pack's multiracial group.
    whole_cuts as (
        select
            cuts.field,
            cuts.cell,
            case
                when min(pieces.race_label) = max(pieces.race_label) then min(pieces.race_label)
                when count(pieces.race_label) > 0 then {{ onomast.literal(onomast.multiracial_group()) }}
            end as race_label,
            max(case when pieces.is_hispanic then 1 when not pieces.is_hispanic then 0 end) = 1 as is_hispanic,
            cuts.cut
        from cuts
        left join pieces on cuts.field = pieces.field and cuts.label_value = pieces.label_value and pieces.choice = 1
        group by cuts.field, cuts.cell, cuts.cut
        having count(pieces.field) = count(*)
    ),

    readings as (
        select *, row_number() over (partition by field, cell order by cut) as choice
        from whole_cuts
        where coalesce(race_label, '?') <> ''
    ),

    -- An unknown value may hold a known one, start as it does, or shuffle its letters.
    guesses as (
        select
            given.field,
            given.label_value,
            case when spellings.is_hispanic then '{{ pack.get("ethnicity") }}' else coalesce(
                spellings.race_label, case when not spellings.is_hispanic then 'not_{{ pack.get("ethnicity") }}' end, 'unknown'
            ) end as target,
            row_number() over (
                partition by given.field, given.label_value
                order by
                    case when position(spellings.label_key in given.label_key) > 0 then -length(spellings.label_key) else 0 end,
                    abs(length(spellings.label_key) - length(given.label_key)),
                    spellings.label_key
            ) as choice
        from (
            select * from given
            where (select count(*) from given) < 500
                and not exists (select 1 from pieces where pieces.field = given.field and pieces.label_value = given.label_value)
        ) as given
        cross join (select * from spellings where precedence < 4 and length(label_key) > 4) as spellings
        where position(spellings.label_key in given.label_key) > 0
            or left(spellings.label_key, 4) = left(given.label_key, 4)
            or (
                abs(length(spellings.label_key) - length(given.label_key)) < 2
                and left(spellings.label_key, 1) = left(given.label_key, 1)
                and translate(given.label_key, spellings.label_key, '') = ''
            )
    ),

    -- Hispanic in any field is Hispanic. Only a combined field's race says "not Hispanic".
    merged as (
        select
            answers.*,
            {% for field in fields %}
                case when by_{{ field }}.field is null then answers.{{ field }} end as unread_{{ field }},
                guessed_{{ field }}.target as likely_{{ field }},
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
                on answers.{{ field }} = by_{{ field }}.cell
            left join (select * from guesses where field = '{{ field }}' and choice = 1) as guessed_{{ field }}
                on answers.{{ field }} = guessed_{{ field }}.label_value
        {% endfor %}
    )

    select
        *,
        {% if pack.get('ethnicity') %}
            case when is_hispanic then {{ onomast.literal(pack.ethnicity) }} when not is_hispanic then race_label end
        {% else %}
            race_label
        {% endif %} as group_label,
        {% if pack.get('label_note') %}
            case
                when race_label is not null and (
                    {% for field in fields %}
                        {{ onomast.matches(onomast.lower(field), pack.label_note.pattern) }} {{ 'or' if not loop.last }}
                    {% endfor %}
                ) and not exists (select 1 from mappings where {{ onomast.matches('label_key', pack.label_note.pattern) }})
                    then {{ onomast.literal(pack.label_note.text) }}
            end
        {% else %}
            cast(null as {{ dbt.type_string() }})
        {% endif %} as label_note
    from merged
{% endmacro %}
