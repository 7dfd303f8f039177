{% set listed = ['white', 'black', 'asian', 'aian', 'other'] %}
{% set races = onomast.output_groups() | selectattr('slug', 'in', onomast.races()) | list %}
{% set slugs = races | map(attribute='slug') | list %}
{# The ACS interviews about one person in ten over five years, so this is some ten interviews. #}
{% set borrowed = onomast.number(100) %}
{% set places = ref('ref_place_counts') %}
{% set n_levels = onomast.pack().levels | length %}

with counts as (
    select
        {% for race in races %}
            {{ (onomast.each('n_#', race.parts | select('in', listed)) + ['0']) | join(' + ') }} as n_{{ race.slug }},
        {% endfor %}
        pack_level || ':' || pack_code as place_id
    from ({{ onomast.pack_table('hispanic_races', ['level', 'code'], listed) }}) as given
),

-- One more of each race, for a pack with no table.
nation as (
    select
        {% for race in slugs %}
            cast(coalesce(sum(n_{{ race }}), 0) + 1 as {{ onomast.type_double() }}) as n_{{ race }},
        {% endfor %}
        count(*) as n_rows
    from counts
    where place_id = 'nation:all'
),

-- Each place's shares are its own people's, and for the part that is `open`, the wider place's.
climbed_0 as (
    select
        {% for race in slugs %}
            {{ onomast.number(0) }} as share_{{ race }},
        {% endfor %}
        place_id,
        place_id as wider_id,
        {{ onomast.number(1) }} as open_share
    from (
        select place_id from {{ places }}
        where
            exists (
                select 1 from counts
                where counts.place_id <> 'nation:all'
            )
        union all
        select 'nation:all' as place_id
    ) as wanted
),

{% set people %}coalesce({{ (onomast.each('counts.n_#', slugs) + ['0']) | join(' + ') }}, 0) + {{ borrowed }}{% endset %}
{% for step in range(n_levels) %}
    climbed_{{ step + 1 }} as (
        select
            {% for race in slugs %}
                own.share_{{ race }}
                + own.open_share * coalesce(counts.n_{{ race }}, 0) / ({{ people }}) as share_{{ race }},
            {% endfor %}
            own.place_id,
            wider.parent_id as wider_id,
            own.open_share * {{ borrowed }} / ({{ people }}) as open_share
        from climbed_{{ step }} as own
        left join counts on own.wider_id = counts.place_id and counts.place_id <> 'nation:all'
        left join {{ places }} as wider on own.wider_id = wider.place_id
    ),
{% endfor %}

climbed as (select * from climbed_{{ n_levels }})

select
    {% for race in slugs %}
        climbed.share_{{ race }} + climbed.open_share * nation.n_{{ race }}
        / (nation.n_{{ slugs | join(' + nation.n_') }}) as census_{{ race }},
    {% endfor %}
    climbed.place_id
from climbed
cross join nation
