{{ config(post_hook="{{ onomast.make_enum('name_match') }}") }}

with outcomes as (
    select * from (
        values (0, null), (1, ''), (2, '_parts'), (3, '_unlisted')
    ) as outcomes (found, suffix)
)

select
    lasts.found as last_found,
    firsts.found as first_found,
    middles.found as middle_found,
    coalesce(
        nullif(concat_ws('+', 'last' || lasts.suffix, 'first' || firsts.suffix, 'middle' || middles.suffix), ''),
        'none'
    ) as name_match
from outcomes as lasts
cross join outcomes as firsts
cross join outcomes as middles
union all
select
    -1 as last_found,
    -1 as first_found,
    -1 as middle_found,
    'business' as name_match
