{#
    CTEs that end in `parts`: the words of each name in `whole_names` that has a name_id, each with
    its row of ref_names, if it has one. `with_cuts` also parts surnames that were run together.
#}
{% macro name_parts(with_cuts, is_reused) %}
    {% set common = onomast.lookup('ref_common_surnames') %}
    {% set particles, joiners = onomast.rule('particles'), onomast.rule('joiners') %}

    open_names as (
        select name_id, kind, words, name_key, is_listed
        from whole_names
        where is_name and name_id is not null {{ "and words like '% %'" if not with_cuts }}
    ),

    {# Two surnames that were run together are cut where both halves are most common. #}
    cuts as (
        select name_id, name_key, {{ onomast.each_integer(4, 'length(name_key) - 4') }} as cut_at
        from open_names
        where {{ with_cuts | lower }} and kind = 'last' and words = name_key and length(name_key) between 10 and 30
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

    {# A particle belongs to the word after it, so DE LA ROSA GARCIA has two parts. A lone DE only joins. #}
    divided_names as (
        {% set spaced = "' ' || replace(names.words, ' ', '  ')" %}
        {% set glued = "replace(" ~ onomast.without(spaced, particles and '(' ~ particles ~ ')', leave=' $1+') ~ ", '+ ', '+') || ' '" %}
        select
            names.name_id,
            names.kind,
            names.is_listed,
            names.name_key as whole_key,
            cut_names.words is not null as is_cut,
            case
                when cut_names.words is not null then cut_names.words
                when names.words not like '% %' then names.words
                when names.kind = 'last'
                    then replace({{ onomast.without(glued, joiners, ' ', '(?:[+]([^ +]+))? ', ' $1 ') }}, '+', '')
                else {{ onomast.without(spaced ~ " || ' '", joiners) }}
            end as words
        from open_names as names
        left join cut_names on names.name_id = cut_names.name_id
    ),

    pieces as (
        select * from (
            select *, {{ onomast.each_piece('words', "' '") }} as piece from divided_names
        ) as unnested
        where {{ onomast.is_more_than_an_initial('piece') }}
    ),

    parts as (
        select
            pieces.*,
            {% for g in onomast.table_groups() %}
                listed.ll_{{ g }},
                listed.ll_textbook_{{ g }},
            {% endfor %}
            listed.n_people
        from {{ onomast.lookup('ref_names') }} as listed
        right join pieces on listed.kind = pieces.kind and listed.name_key = nullif(pieces.piece, pieces.whole_key)
        {{ onomast.computed_once() if is_reused }}
    )
{% endmacro %}

{# The CTE `first_parts`: the first part of a double surname that the textbook methods' list has. #}
{% macro first_parts() %}
    first_parts as (
        select * from (
            select
                *,
                row_number() over (
                    partition by name_id order by position(' ' || piece || ' ' in words)
                ) as preference
            from parts
            where kind = 'last' and n_people > 0 and not is_cut
        ) as ranked
        where preference = 1
    )
{% endmacro %}

{#
    CTEs that end in `part_evidence`: log Pr(name | group) for unlisted names, from their `parts`.
    A part that is itself unlisted is judged by its spelling. Two parts count for less than two
    names, as they mostly tell the same story.
#}
{% macro part_evidence() %}
    {% set groups = onomast.table_groups() %}

    matched_parts as (
        select
            parts.name_id,
            parts.kind,
            parts.piece as name_key,
            {% for g in groups %}
                {{ onomast.exactly_summable('coalesce(parts.ll_' ~ g ~ ', others.ll_' ~ g ~ ', 0)') }} as ll_{{ g }},
            {% endfor %}
            case when parts.n_people is null then 0 else 1 end as n_listed
        from parts
        left join {{ onomast.lookup('ref_unlisted_names') }} as others on parts.kind = others.kind
        where not parts.is_listed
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

{#
    The CTE `agreements`: double surnames whose `parts` are all listed, and all point most to one
    group. Each group's log odds against that one are the lowest that any part gives, so its own are 0.
#}
{% macro agreements() %}
    {% set groups = onomast.table_groups() %}

    agreements as (
        select
            name_id
            {% for g in groups %}, min(ll_{{ g }} - peak) as log_odds_{{ g }}{% endfor %}
        from (
            select *, greatest(ll_{{ groups | join(', ll_') }}) as peak
            from parts
            where kind = 'last' and piece <> whole_key and {{ onomast.pack().get('agreeing_parts', false) | lower }}
        ) as peaked
        group by name_id
        having count(peak) = count(*) and count(*) > 1
            and greatest(min(ll_{{ groups | join(' - peak), min(ll_') }} - peak)) = 0
    )
{% endmacro %}

{% macro is_more_than_an_initial(word) -%}
    (length({{ word }}) > 1 or ascii({{ word }}) > 127)
{%- endmacro %}
