{#
    A query for what names alone and labels alone say of each scope, group k and variable j, in the
    units of `fit_beliefs`. The labels' columns are null where there are none to use.
#}
{% macro fit_evidence() %}
    {% set priors, groups, variables = onomast.priors(), onomast.groups(), onomast.variables() %}
    {% set sums, solutions = onomast.step('int_fit__sums'), onomast.step('int_fit__solutions') %}
    {% set of_group = 'over (partition by dataset, stratum, k)' %}
    {% set found = {
        'names_covariance': ('names', 'sums.k', '1000 + sums.j'),
        'names_noise': ('names', 'sums.k', 'sums.k'),
        'label_product': ('labels', 'sums.j + 1', '1000 + sums.k'),
        'label_leverage': ('labels', 'sums.j + 1', 'sums.j + 1'),
    } %}

    with solved as (
        select
            sums.*,
            {% for name in found %}{{ name }}s.entry as {{ name }}, {% endfor %}
            {% for fact in ['alias', 'family'] %}
                {{ onomast.pick('sums.j', ["''"] + onomast.each("'#'", variables | map(attribute=fact)), 0) }} as {{ 'column_id' if loop.first else fact }},
            {% endfor %}
            greatest(sums.doubt, 1e-9) as floored_doubt,
            case when sums.n_independent >= {{ priors.fewest_records }} then coalesce(shifts.share_move, 0) else 0 end as share_move,
            max(case when sums.j = sums.k then greatest(sums.doubt, 1e-9) end) over (partition by sums.dataset, sums.stratum, sums.j) as other_doubt,
            -- Among the unlabelled records.
            (sums.share - sums.labelled_part * sums.label_share) / nullif(1 - least(sums.labelled_part, 1), 0) as other_share
        from {{ sums }} as sums
        left join {{ onomast.step('int_fit__shifts') }} as shifts on sums.dataset = shifts.dataset and sums.k = shifts.k
        {% for name, (system, i, j) in found.items() %}
            left join (select * from {{ solutions }} where system = '{{ system }}') as {{ name }}s
                on sums.dataset = {{ name }}s.dataset and sums.stratum = {{ name }}s.stratum
                and {{ i }} = {{ name }}s.i and {{ j }} = {{ name }}s.j
        {% endfor %}
    ),

    gathered as (
        select
            *,
            {% for g in groups %}
                max(case when j = {{ loop.index }} then hidden / sqrt(floored_doubt * other_doubt) end) {{ of_group }} as correlation_{{ g }},
            {% endfor %}
            {% for name in ['names_covariance', 'label_product', 'label_leverage'] %}
                max(case when j = 0 then {{ name }} end) {{ of_group }} as {{ name }}_0,
            {% endfor %}
            sum(hidden * hidden) {{ of_group }} * {{ priors.effects[0] ** 2 }} + 1e-18 as names_prior_noise,
            max(case when j = k then gram_1 end) {{ of_group }} as told,
            max(case when scale > 0 then least(2 / scale, 1) end) over (partition by dataset, stratum, k, family) as commonness,
            k = first_value(k) over (partition by dataset, stratum order by floor(doubt * 1e9 + 0.37) desc, k asc) as is_hub,
            -- Labels that plainly skip a large group, as when blank means white, speak for nobody else.
            label_share is not null and 0 = max(case
                when stratum <> '' then 0
                when n_independent_labels < {{ priors.fewest_labels }} then 1
                when label_count < 1e-9 and other_share > 0.2 and label_share < 0.8 * other_share then 1
                else 0
            end) over (partition by dataset) as is_labelled,
            max(case when j = k then gram_1 end) over (partition by dataset) > 1e-9 as has_names,
            doubt_z / floored_doubt as lean,
            -- The part of the doubt that the labels settle, which is 1 unless some are partial.
            least(greatest(label_information / greatest(label_doubt, 1e-9), 0.001), 1) as settled
        from solved
    ),

    scaled as (
        select
            *,
            case when is_labelled then settled * greatest(label_doubt, 1e-9) end as label_unit,
            greatest(label_noise, label_information, 1e-9) / n_independent_labels as unit_noise,
            power({{ priors.partial_bias }} * (1 - settled) / settled, 2) as partial_noise,
            names_noise / power(floored_doubt, 2) as names_variance
        from gathered
        where j <= {{ variables | length }}
    )

    {% set names_noise = 'names_variance * (1 - names_noise / names_prior_noise) / (1 + n_independent / ' ~ priors.sharpest ~ ')' %}
    {% set label_noise = 'label_leverage * unit_noise / power(label_unit, 2)' %}
    select
        dataset,
        stratum,
        k,
        j,
        column_id,
        family,
        column_id like 'outcome%' as is_outcome,
        is_hub,
        is_labelled,
        has_names,
        total_weight,
        n_independent,
        design_effect,
        scale,
        greatest(share, 1e-9) as share,
        floored_doubt as doubt,
        excess,
        share_z,
        lean,
        {% for g in groups %}correlation_{{ g }}, {% endfor %}
        coalesce(commonness, 1) as commonness,
        {{ onomast.beyond_chance('names_covariance / floored_doubt', names_noise) }} as names_effect,
        names_covariance_0 / floored_doubt as names_shift,
        names_variance + 1e-9 as names_variance,
        greatest(1 - names_noise / names_prior_noise, 0) as learned_part,
        -- What names show of a group that they barely mark is mostly the effect of rare names.
        least(greatest((1 - doubt / greatest(share * (1 - share), 1e-9)) / {{ priors.well_marked }}, 0), 1) as marked,
        -- A standard deviation of a rare level is many log odds, so its noise is shrunk further.
        1 / (1 + names_variance * greatest(scale * scale - 4, 0) / 2.25 / (1 + n_independent / {{ priors.sharpest }})) as steadiness,
        share_move / floored_doubt as mix_shift,
        {{ priors.shift_bias ** 2 }} + power({{ priors.shift_spread }} * share_move / floored_doubt, 2)
        + {{ priors.shift ** 2 }} * floored_doubt / (floored_doubt + told) as mix_variance,
        label_product_0 / label_unit as label_shift,
        label_leverage_0 * unit_noise / power(label_unit, 2) + partial_noise + 1e-9 as label_shift_noise,
        {{ onomast.beyond_chance('(label_product - label_product_0 * lean) / label_unit', label_noise) }} as label_effect,
        {{ label_noise }} + partial_noise + 1e-9 as label_effect_noise,
        -- Labelled records that differ in their probabilities are taken to differ in proportion unseen.
        coalesce(greatest(
            power(label_share - other_share, 2) - (share * (1 - share) - doubt) / n_independent_labels / nullif(1 - least(labelled_part, 1), 0), 0
        ) / power(greatest(share * (1 - share) - doubt, 0.6 * share * (1 - share), 1e-6), 2), 0) as selection
    from scaled
{% endmacro %}

{# James and Stein's shrinkage of the `effect` of a column with many levels, whose `noise` would otherwise add up in the tilt. #}
{% macro beyond_chance(effect, noise) -%}
    {%- set of_column = 'over (partition by dataset, stratum, k, column_id)' -%}
    {{ effect }} * case
        when count(*) {{ of_column }} < 5 then 1
        else greatest(1 - sum(case when scale > 0 then {{ noise }} end) {{ of_column }} / (sum(power({{ effect }}, 2)) {{ of_column }} + 1e-18), 0)
    end
{%- endmacro %}
