{# Each estimator's share and its precision, by counting rule. #}
{% macro tallied_shares() %}
    {% set groups = onomast.groups() %}
    {% set rules = ['every_person', 'every_case', 'first_named'] %}
    {% set kind = 'dataset, estimator, n_in_case, n_in_cluster, has_label, group_label, portion_' ~ rules | join(', portion_') %}

    -- One scan reduces the people to the few kinds that the rules and estimators treat alike.
    with kinds as (
        select
            {{ kind }},
            {% for g in groups %}
                sum(p_{{ g }}) as n_{{ g }},
                sum(weight * p_{{ g }}) as weight_{{ g }},
                sum(weight * doubt_{{ g }}) as doubt_{{ g }},
                sum(weight * p_geography_{{ g }}) as residents_{{ g }},
            {% endfor %}
            place_id is not null as is_placed,
            count(*) as n,
            sum(weight) as weight,
            sum(weight * weight) as squared_weight
        from {{ onomast.step('int_people__counted') }}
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
            portions.estimator,
            portions.rule,
            portions.has_label,
            portions.has_places,
            portions.group_label is not null as is_recorded,
            portions.is_placed = portions.has_places as is_benchmarked,
            pack_groups.group_name,
            pack_groups.position as k,
            {% for total in ['n', 'weight', 'doubt', 'residents'] %}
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
        cross join {{ ref('onomast', 'ref_groups') }} as pack_groups
    ),

    tallies as (
        select
            dataset,
            estimator,
            rule,
            group_name,
            k,
            case when has_places then 'residents' else 'whole_population' end as own_benchmark,
            sum(case when is_benchmarked then group_residents end)
            / nullif(sum(case when is_benchmarked then weight end), 0) as own_benchmark_share,
            sum(group_n) as n_used,
            sum(case when is_recorded then 0 else n end) as n_open,
            least(sum(group_weight) / nullif(sum(weight), 0), 1) as share,
            sum(group_doubt) / nullif(sum(weight), 0) as open_doubt,
            power(sum(weight), 2) / nullif(sum(squared_weight), 0) as n_effective,
            sum(case when has_label then is_member * n end) as n_labelled,
            sum(case when has_label then is_member * weight end)
            / nullif(sum(case when has_label then weight end), 0) as labelled_share,
            power(sum(case when has_label then weight end), 2)
            / nullif(sum(case when has_label then squared_weight end), 0) as n_effective_labelled
        from terms
        group by dataset, estimator, rule, group_name, k, has_places
    ),

    errors as (
        select
            tallies.*,
            tallies.share * (1 - tallies.share) / tallies.n_effective as sampling,
            coalesce(power(tallies.open_doubt, 2) * beliefs.shift_variance, 0) as imputation_variance,
            beliefs.doubt * beliefs.shift_variance as gain
        from tallies
        left join (select * from {{ onomast.step('int_fit__beliefs') }} where stratum = '' and j = 0) as beliefs
            on tallies.estimator = 'combined' and tallies.dataset = beliefs.dataset and tallies.k = beliefs.k
    )

    select
        dataset,
        estimator,
        rule,
        group_name,
        own_benchmark,
        own_benchmark_share,
        share,
        n_used,
        -- The size of a labelled random sample that would be as precise.
        n_effective * case when sampling > 1e-30 then sampling / (sampling + imputation_variance) else 1 end as n_effective,
        imputation_variance,
        cast({{ onomast.labels_to_halve('sampling', 'imputation_variance', 'gain') }} as bigint) as labels_to_halve,
        n_labelled,
        labelled_share,
        n_effective_labelled
    from errors
{% endmacro %}

{# The table `group_shares`: the tallies with intervals and benchmarks. #}
{% macro benchmarked_shares() %}
    {% set given = onomast.benchmark_rows() %}

    with tallies as (
        select * from {{ onomast.step('int_shares__tallied') }}
    ),

    estimates as (
        select
            dataset,
            rule,
            group_name,
            estimator,
            share,
            n_effective,
            labels_to_halve,
            cast(null as {{ onomast.type_double() }}) as n_labelled
        from tallies
        where share is not null
        union all
        select
            dataset,
            rule,
            group_name,
            'labels_only' as estimator,
            labelled_share as share,
            n_effective_labelled as n_effective,
            labels_to_halve,
            n_labelled
        from tallies
        where labelled_share is not null
    ),

    intervals as (
        select
            *,
            {{ onomast.z() }} * {{ onomast.z() }} / n_effective as z2_over_n,
            max(share) over (partition by dataset, estimator, group_name)
            - min(share) over (partition by dataset, estimator, group_name) as rule_difference
        from estimates
    ),

    benchmarked as (
        select
            intervals.*,
            tallies.n_used as n_expected,
            {{ onomast.wilson('low', 'intervals.share', 'intervals.z2_over_n') }} as low,
            {{ onomast.wilson('high', 'intervals.share', 'intervals.z2_over_n') }} as high,
            coalesce(given.benchmark, tallies.own_benchmark) as benchmark,
            coalesce(cast(given.benchmark_share as {{ onomast.type_double() }}), tallies.own_benchmark_share) as benchmark_share
        from intervals
        inner join tallies
            on
                intervals.dataset = tallies.dataset
                and intervals.rule = tallies.rule
                and intervals.group_name = tallies.group_name
                and tallies.estimator = 'combined'
        left join {{ onomast.text_rows(['benchmark', 'group_name', 'benchmark_share'], given) }} as given
            on intervals.group_name = given.group_name
    )

    select
        dataset,
        estimator,
        rule,
        benchmark,
        group_name,
        share,
        low,
        high,
        benchmark_share,
        {% for column, figure in [('ratio', 'share'), ('ratio_low', 'low'), ('ratio_high', 'high')] %}
            case when benchmark_share > 0 then {{ figure }} / benchmark_share end as {{ column }},
        {% endfor %}
        rule_difference,
        n_expected,
        coalesce(n_labelled, n_expected) as n_used,
        labels_to_halve,
        estimator = 'combined' as is_recommended
    from benchmarked
{% endmacro %}
