{% set groups = onomast.groups() %}
{% set rules = ['every_person', 'every_case', 'first_named'] %}
{% set kind = 'dataset, n_in_case, n_in_cluster, has_label, group_label, portion_' ~ rules | join(', portion_') %}

-- One scan reduces the people to the few kinds that the rules and estimators treat alike.
with kinds as (
    select
        {{ kind }},
        {% for g in groups %}
            sum(p_{{ g }}) as n_{{ g }},
            sum(weight * p_{{ g }}) as weight_{{ g }},
            sum(weight * p_geography_{{ g }}) as residents_{{ g }},
        {% endfor %}
        place_id is not null as is_placed,
        count(*) as n,
        sum(weight) as weight,
        sum(weight * weight) as squared_weight
    from {{ ref('int_people__counted') }}
    group by {{ kind }}, place_id is not null
),

datasets as (
    select
        dataset,
        max(n_in_case) > 1 as has_several,
        max(case when is_placed then 1 else 0 end) = 1 as has_places
    from kinds
    group by dataset
),

portions as (
    select
        kinds.*,
        rules.rule,
        datasets.has_places,
        case rules.rule
            {% for rule in rules %}
                when '{{ rule }}' then kinds.portion_{{ rule }}
            {% endfor %}
        end as portion
    from kinds
    inner join datasets on kinds.dataset = datasets.dataset
    inner join {{ onomast.text_rows(['rule'], rules | batch(1) | list) }} as rules
        on datasets.has_several or rules.rule = 'every_person'
),

terms as (
    select
        portions.dataset,
        portions.rule,
        portions.has_label,
        portions.has_places,
        portions.group_label is not null as is_recorded,
        portions.is_placed = portions.has_places as is_benchmarked,
        pack_groups.group_name,
        {% for total in ['n', 'weight', 'residents'] %}
            portions.portion
            * {{ onomast.of_group('pack_groups.group_name', 'portions.' ~ total ~ '_') }} as group_{{ total }},
        {% endfor %}
        case when portions.group_label = pack_groups.group_name then 1 else 0 end as is_member,
        portions.portion * portions.n as n,
        portions.portion * portions.weight as weight,
        -- Kish's effective number, in which the people of a case or cluster are one draw.
        portions.portion * portions.squared_weight * greatest(
            case when portions.rule = 'every_person' then portions.n_in_case else 1 end,
            portions.portion * portions.n_in_cluster
        ) as squared_weight
    from portions
    cross join {{ ref('ref_groups') }} as pack_groups
)

select
    dataset,
    rule,
    group_name,
    case when has_places then 'residents' else 'whole_population' end as own_benchmark,
    sum(case when is_benchmarked then group_residents end)
    / nullif(sum(case when is_benchmarked then weight end), 0) as own_benchmark_share,
    sum(case when is_recorded then is_member * n else group_n end) as n_expected,
    sum(case when has_label then is_member * n end) as n_labelled,
    sum(group_weight) / nullif(sum(weight), 0) as weighting_share,
    sum(case when is_recorded then is_member * weight else group_weight end) / nullif(sum(weight), 0) as filled_share,
    sum(case when has_label then is_member * weight end)
    / nullif(sum(case when has_label then weight end), 0) as labelled_share,
    power(sum(weight), 2) / nullif(sum(squared_weight), 0) as n_effective,
    power(sum(case when has_label then weight end), 2)
    / nullif(sum(case when has_label then squared_weight end), 0) as n_effective_labelled
from terms
group by dataset, rule, group_name, has_places
