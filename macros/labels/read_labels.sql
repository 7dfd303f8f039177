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

    {# Spark plans a CTE again at each mention, so each is mentioned as seldom as can be. #}
    {% set spellings = onomast.lookup('ref_label_spellings') %}
    {# The usual readings of a value, best first: when each applies, and the key that it gives. #}
    {% set readings = [("(field <> 'ethnicity' or label_key not in ('0', '1') or n_other_codes = 0)", 'label_key')] %}
    {% for target, pattern in pack.get('label_patterns', {}).items() %}
        {% do readings.append((onomast.matches('trim(label_value)', pattern), onomast.literal(target | replace('_', '')))) %}
    {% endfor %}
    {% do readings.append((onomast.matches('bare', '[a-z]{3}'), onomast.label_key('bare'))) %}
    {# A code of a classification begins with that of its wider group. #}
    {% for digits in range(5, 0, -1) if pack.get('label_prefixes') %}
        {% do readings.append((onomast.matches('label_key', '^[0-9]+$'), 'left(label_key, ' ~ digits ~ ')')) %}
    {% endfor %}
    with fields as (select * from {{ onomast.text_rows(['field'], zip(fields) | list) }} as fields),

    answered as (
        select
            found.*,
            fields.field,
            case fields.field {% for field in fields %}when '{{ field }}' then found.{{ field }} {% endfor %}end as cell
        from (select distinct {{ fields | join(', ') }} from {{ answers }} as answers) as found
        cross join fields
    ),

    -- A cell may hold several answers. It is cut at ever weaker marks, until every piece is known.
    marked_cells as (
        select
            *,
            case cut
                when 0 then 'whole'
                {% for marks in ['[;|\n]', '[;|\n,]', '[;|\n,/&+]| [Aa][Nn][Dd] '] %}
                    when {{ loop.index }} then {{ onomast.substitute("translate(cell, '[]\"{}', '')", marks, ';') }}
                {% endfor %}
            end as marked
        from (select *, {{ onomast.each_integer(0, 3) }} as cut from (select distinct field, cell from answered) as cells) as numbered
    ),

    cuts as (
        select field, cell, cut, case when cut = 0 then cell else trim(piece) end as label_value
        from (
            select *, {{ onomast.each_piece("' ' || marked", "';'") }} as piece
            from marked_cells
            -- W/M is a white man.
            where cut = 0 or (marked <> cell or cell like '%;%')
                and not (cut = 3 and {{ onomast.matches('marked', '(^|;) *[A-Za-z] *(;|$)') }})
        ) as unnested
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
        inner join {{ spellings }} as spellings on mapped_values.target_key = spellings.label_key
        where mapped_values.field = 'ethnicity' and spellings.is_hispanic
            and {{ onomast.matches('mapped_values.label_value', '^(0|[2-9]|[1-9][0-9]+)([.]0+)?$') }}
    ),

    usual as (
        select * from given
        where not exists (
            select 1 from mapped_values as m
            where m.field = given.field and m.label_value = given.label_value
                and m.target_key not in (select spellings.label_key from {{ spellings }} as spellings)
        )
    ),

    -- Readings to try, best first. A mapping to a race leaves the same code in ethnicity alone.
    -- A misspelt target stops the run, where falling back on the usual reading would hide it.
    candidates as (
        select field, label_value, target_key as label_key, case when named_field is null then -1 else -2 end as attempt
        from mapped_values
        union all
        -- Bare numbers mean different things on each form, so only a form's own header decides them.
        select usual.field, usual.label_value, {{ onomast.label_key('codes.target') }} as label_key, 0 as attempt
        from usual
        inner join {{ headers }} as headers on usual.field = headers.field
        inner join {{ onomast.text_rows(['header', 'code', 'target'], codes) }} as codes on usual.label_key = codes.code
        where false
            {% for scheme in pack.get('label_codes', []) %}
                or codes.header = {{ onomast.literal(scheme.header) }} and {{ onomast.matches(onomast.label_key('headers.header'), scheme.header) }}
            {% endfor %}
        union all
        select
            field,
            label_value,
            case
                {% for condition, key in readings %}
                    when attempt = {{ loop.index }} and {{ condition }} then {{ key }}
                {% endfor %}
            end as label_key,
            attempt
        from (
            select
                usual.*,
                counted.n_other_codes,
                -- Without the code in "2 - Black" or "Black (B)", or the census's "alone".
                {% set extras = '^([0-9]+ *[=:.)–-]|[a-z] [=–-] )| [(]([0-9]+|[a-z]{1,2}|united states of america)[)]$| alone' %}
                {{ onomast.substitute(onomast.lower('usual.label_value'), extras) }} as bare,
                {{ onomast.each_integer(1, readings | length) }} as attempt
            from usual
            cross join (select count(*) as n_other_codes from other_codes) as counted
        ) as attempts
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
        inner join {{ spellings }} as spellings on candidates.label_key = spellings.label_key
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
            max(case when pieces.is_hispanic then 1 when not pieces.is_hispanic then 0 end) as hispanic,
            count(pieces.field) = count(*) as is_known,
            cuts.cut
        from cuts
        left join pieces on cuts.field = pieces.field and cuts.label_value = pieces.label_value and pieces.choice = 1
        group by cuts.field, cuts.cell, cuts.cut
    ),

    best_cuts as (
        select *, {{ onomast.label_key('cell') }} as label_key, count(*) over () as n_cells
        from (
            select *, row_number() over (partition by field, cell order by is_read desc, cut asc) as choice
            from (select *, is_known and coalesce(race_label, '?') <> '' as is_read from whole_cuts) as judged
        ) as ranked
        where choice = 1
    ),

    -- An unknown value may hold a known one, start as it does, or shuffle its letters.
    readings as (
        select
            cells.field,
            cells.cell,
            cells.is_read,
            case when cells.is_read then cells.race_label end as race_label,
            case when cells.is_read then cells.hispanic end as hispanic,
            guesses.target as likely,
            row_number() over (
                partition by cells.field, cells.cell
                order by
                    case when position(guesses.label_key in cells.label_key) > 0 then -length(guesses.label_key) else 0 end,
                    abs(length(guesses.label_key) - length(cells.label_key)),
                    guesses.label_key
            ) as choice
        from best_cuts as cells
        left join {{ spellings }} as guesses
            on case when not cells.is_read and cells.n_cells < 500 then true end = guesses.is_suggested and (
                position(guesses.label_key in cells.label_key) > 0
                or left(guesses.label_key, 4) = left(cells.label_key, 4)
                or (
                    abs(length(guesses.label_key) - length(cells.label_key)) < 2
                    and left(guesses.label_key, 1) = left(cells.label_key, 1)
                    and translate(cells.label_key, guesses.label_key, '') = ''
                )
            )
    ),

    -- Hispanic in any field is Hispanic. Only a combined field's race says "not Hispanic".
    combined as (
        select
            {% for field in fields %}
                answered.{{ field }} as given_{{ field }},
                max(case when answered.field = '{{ field }}' and not readings.is_read then answered.cell end) as unread_{{ field }},
                max(case when answered.field = '{{ field }}' then readings.likely end) as likely_{{ field }},
            {% endfor %}
            coalesce(
                {% for field in fields %}max(case when answered.field = '{{ field }}' then readings.race_label end){{ ',' if not loop.last }}{% endfor %}
            ) as race_label,
            max(coalesce(
                readings.hispanic
                {% if pack.get('ethnicity') %}, case when answered.field = 'race_ethnicity' and readings.race_label is not null then 0 end{% endif %}
            )) = 1 as is_hispanic
        from answered
        inner join readings on answered.field = readings.field and answered.cell = readings.cell and readings.choice = 1
        group by answered.{{ fields | join(', answered.') }}
    ),

    merged as (
        select
            answers.*,
            {% for field in fields %}combined.unread_{{ field }}, combined.likely_{{ field }}, {% endfor %}
            combined.race_label,
            combined.is_hispanic
        from {{ answers }} as answers
        inner join combined on true {% for field in fields %} and answers.{{ field }} = combined.given_{{ field }}{% endfor %}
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
                ) and not exists (select 1 from mappings where {{ onomast.matches('mappings.label_key', pack.label_note.pattern) }})
                    then {{ onomast.literal(pack.label_note.text) }}
            end
        {% else %}
            cast(null as {{ dbt.type_string() }})
        {% endif %} as label_note
    from merged
{% endmacro %}
