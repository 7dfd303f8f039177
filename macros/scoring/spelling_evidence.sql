{#
    A query with a row for each letter of each (name_id, kind, name_key) in `source`. A name's rows
    add up to the spelling model's log Pr(spelling | group). Each takes the longest gram that
    starts there, to which ref_spelling has added the shorter ones.
#}
{% macro spelling_evidence(source) %}
    {% set weights = onomast.lookup('ref_spelling') %}
    select
        letters.name_id,
        {% for g in onomast.table_groups() %}
            coalesce(fours.ll_{{ g }}, shorter.ll_{{ g }}, 0) as ll_{{ g }},
        {% endfor %}
        0 as n_parts,
        0 as n_listed
    from (
        select name_id, kind, substr(marked, cast(start_at as int), 4) as gram
        from (
            select
                name_id,
                {# Middle names are spelt like first names. #}
                case when kind = 'last' then 'last' else 'first' end as kind,
                '^' || name_key || '$' as marked,
                {{ onomast.each_integer(1, 'length(name_key) + 1') }} as start_at
            from {{ source }}
        ) as numbered
        {{ onomast.fence() }}
    ) as letters
    left join {{ weights }} as fours on letters.kind = fours.kind and letters.gram = fours.gram
    left join {{ weights }} as shorter
        on letters.kind = shorter.kind and case when fours.gram is null then left(letters.gram, 3) end = shorter.gram
{% endmacro %}

{# The nearest multiple of 2^-30. Sums of these are exact, and so the same in any order of rows. #}
{% macro exactly_summable(x) -%}
    floor(({{ x }}) * {{ 2 ** 30 }} + 0.5) / {{ onomast.number(2 ** 30) }}
{%- endmacro %}
