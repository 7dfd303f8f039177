{#
    CTEs that end in `part_evidence`: log Pr(name | group) for the unlisted names of `whole_names`,
    from their parts. A part that is itself unlisted is judged by its spelling. Two parts count
    for more than one but less than two, as they mostly tell the same story.
#}
{% macro part_evidence() %}
    {% set groups = onomast.table_groups() %}
    {% set common = onomast.lookup('ref_common_surnames') %}
    {% set particles = onomast.rule('particles') %}

    unlisted_names as (
        select name_id, kind, words, name_key from whole_names where is_name and not is_listed
    ),

    {# Two surnames that were run together are cut where both halves are most common. #}
    cuts as (
        select name_id, name_key, {{ onomast.each_integer(4, 'length(name_key) - 4') }} as cut_at
        from unlisted_names
        where kind = 'last' and words = name_key and length(name_key) between 10 and 30
    ),

    cut_names as (
        select * from (
            select
                cuts.name_id,
                heads.name_key || ' ' || tails.name_key as words,
                row_number() over (
                    partition by cuts.name_id order by heads.n_people * tails.n_people desc, cuts.cut_at
                ) as preference
            from cuts
            inner join {{ common }} as heads on heads.name_key = left(cuts.name_key, cast(cuts.cut_at as int))
            inner join {{ common }} as tails on tails.name_key = substr(cuts.name_key, cast(cuts.cut_at as int) + 1)
        ) as ranked
        where preference = 1
    ),

    divided_names as (
        select
            unlisted_names.name_id,
            unlisted_names.kind,
            unlisted_names.name_key as whole_key,
            case
                when cut_names.words is not null then cut_names.words
                {% if particles %}
                    {# A particle belongs to the word after it: DE LA ROSA GARCIA has two parts. #}
                    when unlisted_names.kind = 'last' and unlisted_names.words like '% %'
                        then replace({{ onomast.substitute("' ' || replace(unlisted_names.words, ' ', '  ')", ' (' ~ particles ~ ') ', ' $1+') }}, '+ ', '')
                {% endif %}
                else unlisted_names.words
            end as words
        from unlisted_names
        left join cut_names on unlisted_names.name_id = cut_names.name_id
    ),

    parts as (
        select * from (
            select name_id, kind, whole_key, {{ onomast.each_piece('words', "' '") }} as name_key from divided_names
        ) as pieces
        where {{ onomast.is_more_than_an_initial('name_key') }}
    ),

    matched_parts as (
        select
            parts.name_id,
            parts.kind,
            parts.name_key,
            {% for g in groups %}
                {{ onomast.exactly_summable('coalesce(listed.ll_' ~ g ~ ', others.ll_' ~ g ~ ', 0)') }} as ll_{{ g }},
            {% endfor %}
            case when listed.kind is null then 0 else 1 end as n_listed
        from {{ onomast.lookup('ref_names') }} as listed
        right join parts on listed.kind = parts.kind and listed.name_key = nullif(parts.name_key, parts.whole_key)
        left join {{ onomast.lookup('ref_unlisted_names') }} as others on parts.kind = others.kind
    ),

    part_evidence as (
        select
            name_id,
            {% for g in groups %}
                sum(ll_{{ g }}) / sqrt(cast(sum(n_parts) as {{ onomast.type_double() }})) as ll_{{ g }},
            {% endfor %}
            max(n_listed) as n_listed
        from (
            select name_id, {% for g in groups %}ll_{{ g }}, {% endfor %}1 as n_parts, n_listed from matched_parts
            union all
            {{ onomast.spelling_evidence('(select * from matched_parts where n_listed = 0) as unlisted_parts') }}
        ) as terms
        group by name_id
    )
{% endmacro %}

{% macro is_more_than_an_initial(word) -%}
    (length({{ word }}) > 1 or ascii({{ word }}) > 127)
{%- endmacro %}
