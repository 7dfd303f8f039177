{#
    The rows of `combined` and, with controls, of `adjusted`: sums over the tilted records, with
    their variances. `surname_pull` and `label_pull` are for the table `sensitivity`.
#}
{% macro combined_estimates() %}
    {% set groups, outcomes = onomast.groups(), onomast.study_columns('outcomes') %}
    {% set controls, clusterings = onomast.each('z_#', onomast.variable_numbers('control')), onomast.clusterings() %}
    {% set text = dbt.type_string() %}
    {% set fit = ['dataset', 'stratum', 'column_id', 'code', 'estimator'] %}
    {% set of_fit = 'over (partition by ' ~ fit | join(', ') ~ ')' %}
    {# Each kind of sum: its term, and the powers of the outcome that it is wanted with. #}
    {% set sums = {
        'people': ('records.p_#', 1),
        'mass': ('records.weight * records.p_#', 2),
        'untilted': ('records.weight * records.known_#', 2),
        'squares': ('records.weight * records.weight * records.p_#', 3),
        'open': ('records.weight * records.known_# * (1 - records.known_#)', 3),
        'doubt': ('records.weight * records.p_# * (1 - records.p_#)', 3),
    } %}
    {% set carried = controls + (clusterings + ['record_id'] if clusterings else []) %}

    with by_outcome as (
        select
            records.*,
            {{ onomast.pick('outcomes.n', onomast.each("'#'", outcomes | map(attribute='alias')) or ["''"]) }} as column_id,
            {{ onomast.pick('outcomes.n', onomast.each('records.#_value', outcomes | map(attribute='alias'))) }} as outcome
        from {{ onomast.step('int_records__tilted') }} as records
        cross join {{ onomast.integers(1, outcomes | length) }} as outcomes
        where {{ 'records.is_counted' if outcomes else 'false' }}
    ),

    kinds as (
        select
            {% for column in ['dataset', 'stratum', 'column_id', 'outcome'] + carried %}records.{{ column }}, {% endfor %}
            {% for name, (term, _) in sums.items() %}
                {% for g in groups %}sum({{ term | replace('#', g) }}) as {{ name }}_{{ g }}, {% endfor %}
            {% endfor %}
            sum(records.weight) as weight,
            count(*) - count(records.group_label) as n_open
        from by_outcome as records
        where records.outcome is not null
        group by records.{{ (['dataset', 'stratum', 'column_id', 'outcome'] + carried) | join(', records.') }}
        {{ onomast.computed_once() if carried }}
    ),

    scoped as {{ onomast.not_materialized() }} (
        select kinds.*, {{ onomast.scope('kinds.stratum') }} as scope_name from kinds {{ onomast.join_scopes() }}
    ),

    -- A level's rate is the mean of its indicator. A number has the code 0.
    targets as (
        select distinct column_id, level, coalesce(code, 0) as code
        from {{ onomast.step('int_values__read') }}
        where column_id like 'outcome%'
    ),

    {% if controls %}{{ onomast.control_slopes('scoped') }},{% endif %}

    valued as {{ onomast.not_materialized() }} (
        select *, {{ onomast.target_value('outcome', 'code') }} - explained as y
        from (
            select
                scoped.*,
                targets.code,
                targets.level,
                case when estimators.n = 1 then 'combined' else 'adjusted' end as estimator,
                {% if controls %}
                    (estimators.n - 1) * ({{ onomast.each('slopes.# * scoped.#', controls) | join(' + ') }}) as explained
                {% else %}
                    0 as explained
                {% endif %}
            from scoped
            inner join targets on scoped.column_id = targets.column_id
            cross join {{ onomast.integers(1, 2 if onomast.listed('controls') else 1) }} as estimators
            {% if controls %}
                inner join slopes
                    on scoped.dataset = slopes.dataset and scoped.scope_name = slopes.stratum
                    and targets.column_id = slopes.column_id and targets.code = slopes.code
            {% endif %}
        ) as explained
        {{ onomast.fence() }}
    ),

    totals as (
        select
            {{ fit | join(', ') | replace('stratum', 'scope_name as stratum') }},
            max(level) as level,
            {% for name, (_, n_powers) in sums.items() %}
                {% for power in range(n_powers) %}
                    {% for g in groups %}sum({{ name }}_{{ g }}{{ ' * y' * power }}) as {{ name }}_{{ power }}_{{ g }}, {% endfor %}
                {% endfor %}
            {% endfor %}
            sum(weight * explained) / sum(weight) as mean_explained,
            abs(sum(weight * y * y) / sum(weight) - power(sum(weight * y) / sum(weight), 2)) as spread,
            sum(weight) as weight,
            sum(n_open) as n_open
        from valued
        group by {{ fit | join(', ') | replace('stratum', 'scope_name') }}
        {{ onomast.computed_once() if clusterings }}
    ),

    {% if clusterings %}{{ onomast.cluster_covariances(fit) }},{% endif %}

    by_group as (
        select
            {% for column in fit + ['level', 'mean_explained', 'spread', 'weight', 'n_open'] %}totals.{{ column }}, {% endfor %}
            {% for name, (_, n_powers) in sums.items() %}
                {% for power in range(n_powers) %}
                    {{ onomast.pick('positions.n', onomast.each('totals.' ~ name ~ '_' ~ power ~ '_#', groups)) }} as {{ name }}_{{ power }},
                {% endfor %}
            {% endfor %}
            positions.n as k
        from totals
        cross join {{ onomast.integers(1, groups | length) }} as positions
    ),

    beliefs as (
        select
            dataset,
            stratum,
            k,
            column_id,
            {% for name in ['shift_variance', 'effect_variance', 'doubt', 'design_effect', 'surname_share', 'names_weight'] + onomast.each('correlation_#', groups) %}
                max({{ name }}) as {{ name }},
            {% endfor %}
            max(case when is_labelled or is_informed then 2 when has_names then 1 else 0 end) as footing
        from {{ onomast.step('int_fit__beliefs') }}
        group by dataset, stratum, k, column_id
    ),

    means as (
        select
            by_group.*,
            {% for name in ['shift_variance', 'effect_variance', 'doubt', 'design_effect', 'surname_share', 'names_weight', 'footing'] %}beliefs.{{ name }}, {% endfor %}
            {% for g in groups %}
                beliefs.correlation_{{ g }},
                {{ 'clustered.c_' ~ g if clusterings else '0' }} as clustered_{{ g }},
                {{ "case when by_group.estimator = 'adjusted' then coalesce(imbalances.c_" ~ g ~ ', 0) else 0 end' if controls else '0' }} as imbalance_{{ g }},
            {% endfor %}
            case when by_group.mass_0 > 1e-30 * by_group.weight then by_group.mass_0 end as mass,
            case when by_group.mass_0 > 1e-30 * by_group.weight then by_group.mass_1 / by_group.mass_0 end as mean
        from by_group
        inner join beliefs on true {% for column in fit[:3] + ['k'] %} and by_group.{{ column }} = beliefs.{{ column }}{% endfor %}
        {% if clusterings %}
            inner join clustered on true {% for column in fit + ['k'] %} and by_group.{{ column }} = clustered.{{ column }}{% endfor %}
        {% endif %}
        {% if controls %}
            left join imbalances on true {% for column in fit[:3] + ['k'] %} and by_group.{{ column }} = imbalances.{{ column }}{% endfor %}
        {% endif %}
    ),

    -- A shift matters less than it would alone, since the gaps hold while the shares move.
    errors as (
        select
            *,
            {% set about %}abs(#_2 - 2 * mean * #_1 + mean * mean * #_0){% endset %}
            {{ about | replace('#', 'squares') }} / mass / mass as independent,
            {{ about | replace('#', 'doubt') }} * squares_0 / mass / mass / mass as undecided,
            sum({{ about | replace('#', 'squares') }}) {{ of_fit }} / weight / weight as residual,
            effect_variance * coalesce(power((open_2 - open_1 * open_1 / nullif(open_0, 0)) / mass, 2) / nullif(spread, 0), 0)
            + shift_variance * power((open_1 - mean * open_0) / mass, 2) / 4 as imputation
        from means
    ),

    variances as (
        select
            *,
            greatest(independent, {{ onomast.pick('k', onomast.each('clustered_#', groups)) ~ ' + design_effect * undecided' if clusterings else '0' }}) as clustered,
            residual * {{ onomast.pick('k', onomast.each('imbalance_#', groups)) }} as adjustment
        from errors
    )

    select
        dataset,
        column_id,
        level,
        nullif(stratum, '') as stratum,
        cast(estimator as {{ text }}) as estimator,
        cast({{ onomast.pick('k', onomast.each("'#'", groups)) }} as {{ text }}) as group_name,
        case
            when n_open = 0 then 'labels'
            else {{ onomast.pick('max(footing) ' ~ of_fit, ["'places'", "'names'", "'labels_and_names'"], 0) }}
        end as basis,
        -- A linear adjustment can step outside the range of a rate.
        case when level is null or mean is null then mean + mean_explained else least(greatest(mean + mean_explained, 0), 1) end as estimate,
        clustered + adjustment + imputation as variance,
        imputation as imputation_variance,
        spread,
        {% for g in groups %}
            clustered_{{ g }} + residual * imbalance_{{ g }}
            + correlation_{{ g }} * sqrt(imputation) * max(case when k = {{ loop.index }} then sqrt(imputation) end) {{ of_fit }} as c_{{ g }},
        {% endfor %}
        coalesce(mass / squares_0 * mass, 0) / case when independent > 1e-18 then clustered / independent else design_effect end as n_effective,
        people_0 as n_used,
        {{ onomast.labels_to_halve('(clustered + adjustment)', 'imputation', 'doubt * effect_variance') }} as labels_to_halve,
        true as is_converged,
        surname_share,
        names_weight * (mean - untilted_1 / nullif(untilted_0, 0)) as surname_pull,
        doubt_0 as doubt_total,
        doubt_1 + mean_explained * doubt_0 as doubt_outcome,
        n_open < sum(people_0) {{ of_fit }} - 0.5 as has_labels,
        mass,
        {% for g in groups %}correlation_{{ g }}{{ ',' if not loop.last }}{% endfor %}
    from variances
{% endmacro %}

{% macro target_value(outcome, code) -%}
    case when {{ code }} = 0 then {{ outcome }} when {{ outcome }} = {{ code }} then 1 else 0 end
{%- endmacro %}

{#
    How many of the `n_open` records to label at random, to halve an interval; null if no number would.
    Labelling a part x leaves the `imputation` variance times (1 - x)^2 / (1 + x n_open gain).
#}
{% macro labels_to_halve(sampling, imputation, gain) -%}
    {%- set left = '((' ~ imputation ~ ' - 3 * ' ~ sampling ~ ') / 4 / ' ~ imputation ~ ')' -%}
    {%- set half = '(1 + ' ~ left ~ ' * n_open * ' ~ gain ~ ' / 2)' -%}
    case
        when {{ imputation }} > 3 * {{ sampling }} + 1e-18
            then ceil(n_open * (1 - {{ left }}) / ({{ half }} + sqrt(power({{ half }}, 2) - 1 + {{ left }})))
    end
{%- endmacro %}

{# CTEs that end in `clustered`: the covariances of the groups' means between clusters, by whichever clustering gives more. #}
{% macro cluster_covariances(fit) %}
    {% set groups = onomast.groups() %}
    {% set keys = 'totals.' ~ fit | join(', totals.') %}

    units as (
        select
            {{ keys }},
            {% for g in groups %}
                sum(case when totals.mass_0_{{ g }} > 1e-30 * totals.weight and valued.mass_{{ g }} > 1e-60 * totals.weight
                    then valued.mass_{{ g }} / totals.mass_0_{{ g }} * (valued.y - totals.mass_1_{{ g }} / totals.mass_0_{{ g }})
                    else 0
                end) as pull_{{ g }},
            {% endfor %}
            clusterings.n as clustering
        from valued
        inner join totals on true {% for column in fit %} and valued.{{ column | replace('stratum', 'scope_name') }} = totals.{{ column }}{% endfor %}
        cross join {{ onomast.integers(1, onomast.clusterings() | length) }} as clusterings
        group by {{ keys }}, clusterings.n, {{ onomast.unit_of('valued') }}
    ),

    clustered as (
        select
            {{ fit | join(', ') }},
            {% for g in groups %}max(c_{{ g }}) as c_{{ g }}, {% endfor %}
            k
        from (
            select
                units.{{ fit | join(', units.') }},
                {% for g in groups %}
                    sum(units.pull_{{ g }} * {{ onomast.pick('positions.n', onomast.each('units.pull_#', groups)) }}) as c_{{ g }},
                {% endfor %}
                positions.n as k
            from units
            cross join {{ onomast.integers(1, groups | length) }} as positions
            group by units.{{ fit | join(', units.') }}, units.clustering, positions.n
        ) as covariances
        group by {{ fit | join(', ') }}, k
    )
{% endmacro %}
