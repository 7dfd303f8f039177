with matches as (
    select
        dataset,
        name_match,
        place_match,
        count(*) as n
    from {{ ref('int_records__scored') }}
    where not is_business
    group by dataset, name_match, place_match
),

-- name_match lists a record's names, surname first. The first stands for them here.
by_evidence as (
    select
        dataset,
        'name' as evidence,
        {{ dbt.split_part("replace(name_match, '+', ' ')", "' '", 1) }} as matched_on,
        n
    from matches
    union all
    select
        dataset,
        'place' as evidence,
        place_match as matched_on,
        n
    from matches
)

select
    dataset,
    evidence,
    matched_on,
    matched_on != 'none' and matched_on not like '%unlisted' as is_found,
    cast(sum(n) as bigint) as n,
    cast(sum(n) as {{ onomast.type_double() }})
    / sum(sum(n)) over (partition by dataset, evidence) as share
from by_evidence
group by dataset, evidence, matched_on
