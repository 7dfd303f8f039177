{#
    A query for the spelling model's log Pr(spelling | group), up to a constant, of each distinct
    (kind, name_key) in `source`. The grams are those of onomast.packs.spelling. Weights are whole
    hundredths, so that their sum does not depend on the order of rows.
#}
{% macro spelling_evidence(source) %}
    select
        grams.kind,
        grams.name_key
        {% for g in onomast.table_groups() %}
            , coalesce(sum(weights.hundredths_{{ g }}), 0) / {{ onomast.number(100) }} as ll_{{ g }}
        {% endfor %}
    from (
        select
            kind,
            name_key,
            case
                when i = 0 then '^'
                when start_at + width <= length(marked) + 1 then substr(marked, start_at, width)
            end as gram
        from (
            select *, cast(floor((i + 2) / 3) as int) as start_at, cast(2 + (i + 2) % 3 as int) as width
            from (
                select
                    kind,
                    name_key,
                    '^' || name_key || '$' as marked,
                    {{ onomast.each_integer(0, '3 * length(name_key) + 1') }} as i
                from {{ source }}
            ) as numbered
        ) as positions
    ) as grams
    left join {{ ref('onomast', 'ref_spelling') }} as weights
        on grams.kind = weights.kind and grams.gram = weights.gram
    group by grams.kind, grams.name_key
{% endmacro %}
