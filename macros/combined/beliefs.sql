{#
    What names, labels, the other strata and the other datasets together say of each scope, group k
    and variable j. `shift` moves the group's share, and `effect` ties it to the variable. Times the
    group's `doubt`, each is what the starting probabilities miss of a mean.
#}
{% macro fit_beliefs() %}
    {% set priors, groups = onomast.priors(), onomast.groups() %}
    {% set of_groups = 'over (partition by dataset, stratum, j)' %}
    {% set of_family = 'over (partition by dataset, stratum, k, family)' %}
    {% set kept = 'dataset, stratum, k, j, column_id, family, is_hub, share, doubt, lean, design_effect, has_names, is_labelled, surname_share, '
        ~ onomast.each('correlation_#', groups) | join(', ') %}

    with evidence as ({{ onomast.fit_evidence() }} {{ onomast.computed_once() }}),

    -- Surnames also carry class, so their effect overstates the group's.
    discounted as (
        select *, least({{ priors.surname_share }}, {{ priors.surname_cap }} / largest_effect) as surname_share
        from (
            select *, 1e-9 + max(case when is_outcome then abs(names_effect * steadiness) else 0 end) {{ of_family }} as largest_effect
            from evidence
            where stratum = ''
        ) as whole
    ),

    named as (
        select
            *,
            {{ onomast.balanced('names_effect * steadiness * marked * (1 - surname_share)') }} as effect_0,
            least(names_variance, 0.25) + power({{ priors.names_bias }} * commonness, 2)
            + power({{ priors.names_spread }} * largest_effect, 2) as effect_variance_0,
            mix_shift as shift_0,
            mix_variance as shift_variance_0
        from discounted
        {{ onomast.computed_once() }}
    ),

    {{ onomast.lent_labels('named') }},

    shifts_lent as (
        select *, {{ onomast.updated('shift', 0, '(shift_0 + lent_shift)', 'lent_shift_noise', 'shift_misfit') }}
        from (select *, {{ onomast.misfit('lent_shift', 'shift_variance_0 + lent_shift_noise', 2) }} as shift_misfit from lent) as judged
    ),

    shifts as (
        select *, {{ onomast.balanced('greatest(shift_2, -0.98 * share / doubt)') }} as shift
        from (
            select
                *,
                {{ onomast.updated('shift', 1, 'label_shift', 'label_shift_noise',
                    onomast.misfit('label_shift - shift_1', 'shift_variance_1 + label_shift_noise', 2)) }}
            from shifts_lent
        ) as updated
    ),

    -- Names tell the gaps between the groups' means, so those hold while the shares move.
    gaps_held as (
        select
            *,
            ((share + shift * doubt) * (group_mean - sum((share + shift * doubt) * group_mean) {{ of_groups }}) - share_z) / doubt
            - shift * lean as effect_1,
            effect_variance_0 as effect_variance_1
        from (select *, (share_z + effect_0 * doubt) / share as group_mean from shifts) as means
    ),

    -- Another dataset's effect may simply differ, so it counts for less where it disagrees.
    effects_lent as (
        select
            *,
            {{ onomast.updated('effect', 1, 'lent_effect',
                '(lent_effect_noise + ' ~ onomast.misfit('lent_effect - effect_1', 'effect_variance_1 + lent_effect_noise', 2) ~ ')', 0) }}
        from gaps_held
    ),

    effects as (
        select *, {{ onomast.updated('effect', 2, 'label_effect', 'label_effect_noise', 'effect_misfit') }}
        from (
            select
                *,
                max(case
                    when is_outcome then {{ onomast.misfit('label_effect - effect_2', 'effect_variance_2 + label_effect_noise', 6) }} else 0
                end) {{ of_family }} as effect_misfit
            from effects_lent
        ) as judged
    ),

    whole as (
        select
            {{ kept }},
            shift,
            {{ onomast.balanced('effect_3') }} as effect,
            shift_variance_2 + case when is_labelled then {{ priors.unseen_shift ** 2 }} + selection else 0 end as shift_variance,
            effect_variance_3 + case when is_labelled then {{ priors.unseen_effect ** 2 }} else 0 end as effect_variance,
            shift_variance_2 / (shift_variance_0 + shift_misfit) < 0.9 or effect_variance_3 < 0.9 * effect_variance_0 as is_informed,
            least(effect_variance_3 / (effect_variance_0 + effect_misfit), 1) as names_weight,
            names_effect,
            label_shift,
            label_effect,
            total_weight
        from effects
        {{ onomast.computed_once() if onomast.listed('by') }}
    ),

    {% set results = kept ~ ', shift, effect, shift_variance, effect_variance, is_informed, names_weight' %}
    {% if onomast.listed('by') %}{{ onomast.stratum_beliefs() }},{% endif %}

    beliefs as (
        select {{ results }} from whole
        {% if onomast.listed('by') %}union all select {{ results }} from strata{% endif %}
    )

    select *, doubt * case when j = 0 then shift else effect + shift * lean end as correction from beliefs
{% endmacro %}

{# The group in most doubt takes up what the others gain or lose, so that the corrections sum to zero. #}
{% macro balanced(value) -%}
    {{ value }} - case when is_hub then sum(({{ value }}) * doubt) over (partition by dataset, stratum, j) / doubt else 0 end
{%- endmacro %}

{# How much more a `difference` is, squared, than `allowed` times its `variance`. It gives priors heavy tails. #}
{% macro misfit(difference, variance, allowed) -%}
    greatest(coalesce(power({{ difference }}, 2) - {{ allowed }} * ({{ variance }}), 0), 0)
{%- endmacro %}

{# <name>_<n + 1> and its variance: the normal prior <name>_<n>, widened by `misfit`, given one observation or a null. #}
{% macro updated(name, n, observed, noise, misfit) %}
    {% set mean, variance = name ~ '_' ~ n, '(' ~ name ~ '_variance_' ~ n ~ ' + ' ~ misfit ~ ')' %}
    {{ mean }} + coalesce(({{ observed }} - {{ mean }}) * {{ variance }} / ({{ variance }} + {{ noise }}), 0) as {{ name }}_{{ n + 1 }},
    coalesce({{ variance }} * {{ noise }} / ({{ variance }} + {{ noise }}), {{ variance }}) as {{ name }}_variance_{{ n + 1 }}
{% endmacro %}

{# CTEs that end in `lent`: the rows of `source`, with what the other datasets' labels say, as far as the datasets are alike. #}
{% macro lent_labels(source) %}
    {% set priors = onomast.priors() %}
    {% set sizes = '(1 / own.n_independent + 1 / other.n_independent)' %}

    -- The chi-square distance between the datasets' mixes of names and of places, beyond chance.
    -- Small datasets cannot show that they are alike, so it is never less than chance.
    distances as (
        select
            own.dataset,
            other.dataset as lender,
            {{ priors.unlikeness }} * greatest(sum(
                power(own.share - other.share, 2) / (own.share + other.share)
                + power(own.share - own.excess - other.share + other.excess, 2)
                / (1e-9 + own.share - own.excess + other.share - other.excess)
                - {{ sizes }} / 2
            ), max({{ sizes }})) as distance
        from {{ source }} as own
        inner join {{ source }} as other on own.k = other.k and own.dataset <> other.dataset
        where own.j = 0 and other.j = 0 and other.is_labelled and own.n_independent >= {{ priors.fewest_records }}
        group by own.dataset, other.dataset
    ),

    -- For a share, what carries over is the error of names; for an effect, the effect itself.
    offers as (
        select
            distances.dataset,
            other.k,
            other.j,
            other.label_shift - other.shift_0 as shift,
            other.label_shift_noise + other.selection as shift_noise,
            {{ priors.dataset_spread ** 2 }} + distances.distance * (0.25 + power(other.label_shift - other.shift_0, 2)) as shift_spread,
            case when other.scale > 0 then other.label_effect end as effect,
            other.label_effect_noise as effect_noise,
            {{ priors.dataset_spread ** 2 }} + distances.distance * 0.25 as effect_spread
        from {{ source }} as other
        inner join distances on other.dataset = distances.lender
    ),

    pooled as (
        select
            {% for name in ['shift', 'effect'] %}
                {% set precision %}case when {{ name }} is not null then 1 / ({{ name }}_noise + {{ name }}_spread) end{% endset %}
                sum({{ name }} * {{ precision }}) / sum({{ precision }}) as lent_{{ name }},
                case when count({{ name }}) > 0 then greatest(1 / sum({{ precision }}), min({{ name }}_spread)) end as lent_{{ name }}_noise,
            {% endfor %}
            dataset,
            k,
            j
        from offers
        group by dataset, k, j
    ),

    lent as (
        select own.*, pooled.lent_shift, pooled.lent_shift_noise, pooled.lent_effect, pooled.lent_effect_noise
        from {{ source }} as own
        left join pooled on own.dataset = pooled.dataset and own.k = pooled.k and own.j = pooled.j
    )
{% endmacro %}

{# CTEs that end in `strata`: each departs from `whole` as far as its own names and labels show. #}
{% macro stratum_beliefs() %}
    {% set priors = onomast.priors() %}
    {% set of_strata = 'over (partition by dataset, k, j)' %}

    departures as (
        select
            own.*,
            whole.surname_share,
            {% for name in ['shift', 'effect'] %}
                {% set spread = priors['stratum_' ~ name] ** 2 %}
                {% set gain %}{{ spread }} / (own.learned_part * {{ spread }} + own.names_variance){% endset %}
                {% set found = 'own.names_shift' if name == 'shift' else '(own.names_effect - own.learned_part * whole.names_effect) * own.steadiness' %}
                whole.{{ name }} as whole_{{ name }},
                whole.{{ name }}_variance as whole_{{ name }}_variance,
                {{ found }} * {{ gain }} * own.marked * (1 - {{ priors.surname_share / 2 if name == 'shift' else 'whole.surname_share' }}) as {{ name }}_0,
                own.names_variance * {{ gain }} + {{ (spread / 36) }} as {{ name }}_variance_0,
                own.label_{{ name }} - whole.label_{{ name }} as {{ name }}_seen,
            {% endfor %}
            whole.is_informed,
            whole.names_weight,
            own.total_weight / whole.total_weight as part
        from evidence as own
        inner join whole on own.dataset = whole.dataset and own.k = whole.k and own.j = whole.j
        where own.stratum <> ''
    ),

    -- The departures cancel, so strata leave the whole dataset's answer about as it was.
    departed as (
        select
            *
            {% for name in ['shift', 'effect'] %}
                , whole_{{ name }} + {{ name }}_1 - sum({{ name }}_1 * part * doubt) {{ of_strata }} / sum(part * doubt) {{ of_strata }} as {{ name }}_2
                , whole_{{ name }}_variance + {{ name }}_variance_1 * (1 - part) as {{ name }}_variance
            {% endfor %}
        from (
            select
                *
                {% for name in ['shift', 'effect'] %}
                    {% set noise = 'label_' ~ name ~ '_noise' %}
                    , {{ onomast.updated(name, 0, name ~ '_seen', noise, onomast.misfit(name ~ '_seen - ' ~ name ~ '_0', name ~ '_variance_0 + ' ~ noise, 6)) }}
                {% endfor %}
            from departures
        ) as updated
    ),

    strata as (
        select
            *,
            {{ onomast.balanced('greatest(shift_2, -0.98 * share / doubt)') }} as shift,
            {{ onomast.balanced('effect_2') }} as effect
        from departed
    )
{% endmacro %}
