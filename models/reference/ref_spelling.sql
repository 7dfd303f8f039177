{% set groups = onomast.table_groups() %}

with weights as (
    {{ onomast.pack_table('spelling', ['kind', 'gram'], groups) }}
),

-- A pair of letters also stands for every unlisted triple that starts with it.
letters as (
    select distinct right(pack_gram, 1) as letter from weights
),

grams as (
    select
        pack_kind as kind,
        pack_gram as gram
    from weights
    union distinct
    select
        weights.pack_kind as kind,
        weights.pack_gram || letters.letter as gram
    from weights
    cross join letters
    where length(weights.pack_gram) = 2 and ascii(letters.letter) < 128
),

prefixes as (
    select
        kind,
        gram,
        {{ onomast.each_integer(1, 'length(gram)') }} as width
    from grams
)

select
    prefixes.kind,
    {% for g in groups %}
        sum({{ onomast.exactly_summable('weights.n_' ~ g) }}) as ll_{{ g }},
    {% endfor %}
    prefixes.gram
from prefixes
inner join weights
    on
        prefixes.kind = weights.pack_kind
        and left(prefixes.gram, cast(prefixes.width as int)) = weights.pack_gram
group by prefixes.kind, prefixes.gram
