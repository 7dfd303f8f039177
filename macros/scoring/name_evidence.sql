{#
    CTEs that end in `name_evidence`: one row for each distinct (kind, raw_name) of `source`, with
    log Pr(name | group) in its textbook form (ll_textbook_<g>) and its full one (ll_<g>).
    Without `is_full`, names that are not listed are not looked into.
#}
{% macro name_evidence(source, is_textbook, is_full) %}
    {% set groups = onomast.table_groups() %}
    {% set names = ref('onomast', 'ref_names') %}
    {% set particles = onomast.rule('particles') %}

    {{ onomast.clean_names(source) }},

    whole_names as (
        select
            cleaned.*,
            {% for g in groups %}
                {% if is_textbook %}listed.ll_textbook_{{ g }},{% endif %}
                {% if is_full %}listed.ll_{{ g }},{% endif %}
            {% endfor %}
            listed.is_borrowed,
            case
                when listed.kind is not null then 'listed'
                when not {{ onomast.matches('cleaned.name_key', '^[A-Z]?$') }} then 'unlisted'
            end as found
        from {{ names }} as listed
        right join cleaned_names as cleaned on listed.kind = cleaned.kind and listed.name_key = cleaned.name_key
    ),

    unlisted_rows as (
        select * from {{ names }} where name_key = '*'
    ),

    {% if is_full %}
        {# Two surnames that were run together are cut where both halves are most common. #}
        cuts as (
            select kind, raw_name, name_key, {{ onomast.each_integer(4, 'length(name_key) - 4') }} as cut_at
            from whole_names
            where found = 'unlisted' and kind = 'last' and words = name_key and length(name_key) between 10 and 30
        ),

        cut_names as (
            select * from (
                select
                    cuts.raw_name,
                    heads.name_key || ' ' || tails.name_key as words,
                    row_number() over (
                        partition by cuts.raw_name order by heads.n_people * tails.n_people desc, cuts.cut_at
                    ) as preference
                from cuts
                inner join {{ names }} as heads
                    on heads.is_common and heads.name_key = left(cuts.name_key, cast(cuts.cut_at as int))
                inner join {{ names }} as tails
                    on tails.is_common and tails.name_key = substr(cuts.name_key, cast(cuts.cut_at as int) + 1)
            ) as ranked
            where preference = 1
        ),

        {# A particle belongs to the word after it: DE LA ROSA GARCIA has two parts. #}
        parts as (
            {% set words = "' ' || coalesce(cut_names.words, whole_names.words)" %}
            {% set joined = onomast.without(onomast.without("replace(" ~ words ~ ", ' ', '  ')", particles and '(' ~ particles ~ ')', ' ', ' ', '$1+'), '[+] ', '', '', '') %}
            select
                whole_names.kind,
                whole_names.raw_name,
                {{ onomast.each_piece("case when whole_names.kind = 'last' and whole_names.words like '% %' then replace(" ~ joined ~ ", '+', '') else coalesce(cut_names.words, whole_names.words) end", "' '") }} as name_key
            from whole_names
            left join cut_names on whole_names.kind = 'last' and whole_names.raw_name = cut_names.raw_name
            where whole_names.found = 'unlisted'
        ),

        matched_parts as (
            select
                parts.kind,
                parts.raw_name,
                parts.name_key,
                {% for g in groups %}listed.ll_{{ g }}, {% endfor %}
                listed.kind is not null as is_listed
            from {{ names }} as listed
            right join parts on listed.kind = parts.kind and listed.name_key = parts.name_key
            where not {{ onomast.matches('parts.name_key', '^[A-Z]?$') }}
        ),

        spellings as (
            {% set unlisted %}
                (select distinct {{ onomast.spelling_kind('kind') }} as kind, name_key from matched_parts where not is_listed) as unlisted
            {% endset %}
            {{ onomast.spelling_evidence(unlisted) }}
        ),

        part_evidence as (
            select
                parts.kind,
                parts.raw_name,
                {% for g in groups %}
                    avg(coalesce(parts.ll_{{ g }}, unlisted_rows.ll_{{ g }} + spellings.ll_{{ g }})) as ll_{{ g }},
                {% endfor %}
                max(case when parts.is_listed then 1 else 0 end) as has_listed_part
            from matched_parts as parts
            left join spellings
                on {{ onomast.spelling_kind('parts.kind') }} = spellings.kind and parts.name_key = spellings.name_key
            left join unlisted_rows on parts.kind = unlisted_rows.kind
            group by parts.kind, parts.raw_name
        ),
    {% endif %}

    name_evidence as (
        select
            whole.kind,
            whole.raw_name,
            whole.name_key,
            whole.is_business,
            whole.pair_bits,
            {% for g in groups %}
                {% if is_textbook %}
                    coalesce(whole.ll_textbook_{{ g }}, unlisted_rows.ll_textbook_{{ g }}, 0) as ll_textbook_{{ g }},
                {% endif %}
                {% if is_full %}
                    coalesce(whole.ll_{{ g }}, part_evidence.ll_{{ g }}, 0) as ll_{{ g }},
                {% endif %}
            {% endfor %}
            case
                {% if not is_full %}
                    when coalesce(whole.is_borrowed, unlisted_rows.is_borrowed) then null
                {% endif %}
                when whole.found = 'listed' then whole.kind
                {% if is_full %}
                    when part_evidence.has_listed_part = 1 then whole.kind || '_parts'
                {% endif %}
                when unlisted_rows.kind is not null then whole.kind || '_unlisted'
            end as found
        from whole_names as whole
        left join unlisted_rows on case when whole.found = 'unlisted' then whole.kind end = unlisted_rows.kind
        {% if is_full %}
            left join part_evidence on whole.kind = part_evidence.kind and whole.raw_name = part_evidence.raw_name
        {% endif %}
    )
{% endmacro %}

{# Middle names are spelt like first names. #}
{% macro spelling_kind(kind) -%}
    case when {{ kind }} = 'last' then 'last' else 'first' end
{%- endmacro %}
