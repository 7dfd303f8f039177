{# The sums over the records that `combined` is made from. #}

{#
    For each stratum and place: what to take from each step of evidence and each variable to centre
    it, and the weight that makes the place's labelled records stand for its others.
#}
{% macro fit_cells() %}
    {% set steps, numbers = onomast.evidence_steps(), onomast.variable_numbers() %}
    {% set pooling = onomast.number(onomast.priors().place_pooling) %}
    {% set in_place, in_dataset = 'over (partition by dataset, area)', 'over (partition by dataset)' %}

    with cells as (
        select
            records.dataset,
            records.stratum,
            records.area,
            {% for step in steps %}sum(records.weight * {{ step }}) as x_{{ loop.index }}, {% endfor %}
            {% for j in numbers %}
                sum(records.weight * records.z_{{ j }}) as z_{{ j }},
                sum(records.weight * records.z_{{ j }} * records.z_{{ j }}) as zz_{{ j }},
            {% endfor %}
            count(*) as n,
            count(case when records.is_training then 1 end) as n_labelled,
            sum(records.weight) as weight
        from {{ onomast.step('int_records__prepared') }} as records
        where records.is_counted
        group by records.dataset, records.stratum, records.area
    ),

    means as (
        select
            *,
            {% for step in steps %}
                sum(x_{{ loop.index }}) {{ in_place }} / sum(weight) {{ in_place }} as local_{{ loop.index }},
                sum(x_{{ loop.index }}) {{ in_dataset }} / sum(weight) {{ in_dataset }} as overall_{{ loop.index }},
            {% endfor %}
            {% for j in numbers %}
                sum(z_{{ j }}) over (partition by dataset, stratum) / sum(weight) over (partition by dataset, stratum) as centre_{{ j }},
            {% endfor %}
            {{ pooling }} / ({{ pooling }} + sum(n) {{ in_place }}) as kept,
            sum(n) {{ in_place }} * {{ onomast.number(1) }} * sum(n_labelled) {{ in_dataset }} / sum(n) {{ in_dataset }} as n_due,
            sum(n_labelled) {{ in_place }} as n_found
        from cells
    )

    select
        dataset,
        stratum,
        area,
        {# Centring one side of a product twice is as good as centring both sides once. #}
        {% for step in steps %}
            local_{{ loop.index }} + kept * (overall_{{ loop.index }} - local_{{ loop.index }}) as once_{{ loop.index }},
            local_{{ loop.index }} + kept * kept * (overall_{{ loop.index }} - local_{{ loop.index }}) as twice_{{ loop.index }},
        {% endfor %}
        {% for j in numbers %}
            {% set variance %}sum(zz_{{ j }} - centre_{{ j }} * z_{{ j }}) {{ in_dataset }} / sum(weight) {{ in_dataset }}{% endset %}
            centre_{{ j }},
            case when {{ variance }} > 1e-10 then 1 / sqrt({{ variance }}) else 0 end as scale_{{ j }},
        {% endfor %}
        (n_due + 20) / (n_found + 20) as label_factor
    from means
{% endmacro %}

{# A relation of the counted records, with centred steps x_<m> and lever_<m>, and standardised variables. #}
{% macro centred_records() %}
    (
        select
            records.dataset,
            records.stratum,
            records.record_id,
            records.cluster,
            records.case_id,
            records.weight,
            {% for g in onomast.groups() %}records.base_{{ g }}, records.place_{{ g }}, records.known_{{ g }}, {% endfor %}
            {% for step in onomast.evidence_steps() %}
                {{ step }} - cells.once_{{ loop.index }} as x_{{ loop.index }},
                {{ step }} - cells.twice_{{ loop.index }} as lever_{{ loop.index }},
            {% endfor %}
            {% for j in onomast.variable_numbers() %}
                (records.z_{{ j }} - cells.centre_{{ j }}) * cells.scale_{{ j }} as z_{{ j }},
                records.z_{{ j }} * cells.scale_{{ j }} as raw_{{ j }},
            {% endfor %}
            {{ onomast.number(1) }} as z_0,
            case when records.is_training then records.weight * cells.label_factor else 0 end as label_weight
        from {{ onomast.step('int_records__prepared') }} as records
        inner join {{ onomast.step('int_fit__cells') }} as cells
            on records.dataset = cells.dataset and records.stratum = cells.stratum and records.area = cells.area
        where records.is_counted
        {{ onomast.fence() }}
    )
{% endmacro %}

{# A query for how many records tell as much as one independent record, by their names and by their labels. #}
{% macro design_effects() %}
    {% set groups = onomast.groups() %}
    {% set numbers = range(1, groups | length + 1) %}

    with units as (
        select
            records.dataset,
            clusterings.n as clustering,
            {% for g in groups %}
                sum(records.weight * records.x_{{ loop.index }}) as x_{{ loop.index }},
                sum(records.label_weight * (records.known_{{ g }} - records.base_{{ g }})) as e_{{ g }},
            {% endfor %}
            sum(records.label_weight) as label_weight,
            sum(records.weight * records.weight * (1e-9 + {{ onomast.each('power(records.x_#, 2)', numbers) | join(' + ') }})) as xx,
            sum(power(records.label_weight, 2) * ({{ onomast.each('power(records.known_# - records.base_#, 2)', groups) | join(' + ') }})) as ee
        from {{ onomast.centred_records() }} as records
        cross join {{ onomast.integers(1, onomast.clusterings() | length) }} as clusterings
        group by records.dataset, clusterings.n, {{ onomast.unit_of('records') }}
    )

    select dataset, greatest(max(names_effect), 1) as names_effect, greatest(coalesce(max(labels_effect), 1), 1) as labels_effect
    from (
        select
            dataset,
            sum({{ onomast.each('x_# * x_#', numbers) | join(' + ') }}) / sum(xx) as names_effect,
            (
                0 {% for g in groups %}
                    {% set mean %}sum(e_{{ g }}) / nullif(sum(label_weight), 0){% endset %}
                    + sum(e_{{ g }} * e_{{ g }}) - {{ mean }} * (2 * sum(e_{{ g }} * label_weight) - {{ mean }} * sum(label_weight * label_weight))
                {% endfor %}
            ) / nullif(sum(ee), 0) as labels_effect
        from units
        group by dataset, clustering
    ) as effects
    group by dataset
{% endmacro %}

{#
    Weighted means for each scope, group k and position j. `gram_<b>` pairs the group's step b with
    step j, `hidden` is the covariance of groups k and j that the evidence leaves open, and the
    columns that end in _z are products with variable j, where variable 0 is 1.
#}
{% macro fit_sums() %}
    {% set groups, numbers = onomast.groups(), [0] + onomast.variable_numbers() %}
    {% set n_groups = groups | length %}
    {% set steps, positions = range(1, 3 * n_groups + 1), range(1, n_groups + 1) %}
    {% set plain = {
        'share': 'weight * p', 'doubt': 'weight * p * (1 - p)', 'excess': 'weight * (p - a)',
    } %}
    {% set labelled = {
        'label_share': 'p', 'label_count': 'known', 'label_doubt': 'p * (1 - p)',
        'label_noise': '(known - p) * (known - p)', 'label_information': '(p * (1 - p) - known * (1 - known))',
    } %}
    {% set by_position = {'hidden': ('hidden_#', positions, 1), 'share_z': ('share_z_#', numbers, 0), 'doubt_z': ('doubt_z_#', numbers, 0)} %}
    {% for b in [1, 2, 3] %}
        {% do by_position.update({'gram_' ~ b: ('gram_' ~ b ~ '_#', steps, 1), 'lever_z_' ~ b: ('lever_z_' ~ b ~ '_#', numbers, 0)}) %}
    {% endfor %}

    with by_group as (
        select
            records.*,
            positions.n as k,
            {% for name, prefix in {'p': 'base_', 'a': 'place_', 'known': 'known_'}.items() %}
                {{ onomast.pick('positions.n', onomast.each('records.' ~ prefix ~ '#', groups)) }} as {{ name }},
            {% endfor %}
            {% for b in [1, 2, 3] %}
                {% set block = steps[(b - 1) * n_groups:b * n_groups] %}
                records.weight * {{ onomast.pick('positions.n', onomast.each('records.x_#', block)) }} as own_x_{{ b }},
                records.weight * {{ onomast.pick('positions.n', onomast.each('records.lever_#', block)) }} as own_lever_{{ b }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ onomast.centred_records() }} as records
        cross join {{ onomast.integers(1, n_groups) }} as positions
        {{ onomast.fence() }}
    ),

    wide as (
        select
            dataset,
            stratum,
            k,
            {% for name, term in plain.items() %}sum({{ term }}) as {{ name }}, {% endfor %}
            {% for name, term in labelled.items() %}sum(label_weight * {{ term }}) as {{ name }}, {% endfor %}
            {% for g in groups %}
                case when k = {{ loop.index }} then sum(weight * p) else 0 end - sum(weight * p * base_{{ g }}) as hidden_{{ loop.index }},
            {% endfor %}
            {% for b in [1, 2, 3] %}
                {% for m in steps %}
                    sum(own_x_{{ b }} * x_{{ m }}) - sum(own_x_{{ b }}) * sum(weight * x_{{ m }}) / sum(weight) as gram_{{ b }}_{{ m }},
                {% endfor %}
                {% for j in numbers %}sum(own_lever_{{ b }} * z_{{ j }}) as lever_z_{{ b }}_{{ j }}, {% endfor %}
            {% endfor %}
            {% for j in numbers %}
                sum(weight * p * z_{{ j }}) as share_z_{{ j }},
                sum(weight * p * (1 - p) * z_{{ j }}) as doubt_z_{{ j }},
                sum(label_weight * (known - p) * z_{{ j }}) as miss_z_{{ j }},
            {% endfor %}
            sum(weight) as weight,
            sum(weight * weight) as squares,
            sum(label_weight) as label_weight,
            sum(label_weight * label_weight) as label_squares
        from by_group
        group by dataset, stratum, k
    ),

    scoped as (
        select
            wide.*,
            positions.n as j,
            {{ onomast.scope('wide.stratum') }} as scope_name
        from wide
        cross join {{ onomast.integers(0, [steps | length, numbers | length - 1] | max) }} as positions
        {{ onomast.join_scopes() }}
    ),

    means as (
        select
            dataset,
            scope_name as stratum,
            k,
            j,
            {% for name in plain %}sum({{ name }}) / sum(weight) as {{ name }}, {% endfor %}
            {% for name in labelled %}sum({{ name }}) / nullif(sum(label_weight), 0) as {{ name }}, {% endfor %}
            {% for name, (template, indices, start) in by_position.items() %}
                sum({{ onomast.pick('j', onomast.each(template, indices), start) }}) / sum(weight) as {{ name }},
            {% endfor %}
            sum({{ onomast.pick('j', onomast.each('miss_z_#', numbers), 0) }}) / nullif(sum(label_weight), 0) as miss_z,
            sum(weight) as total_weight,
            sum(label_weight) / sum(weight) as labelled_part,
            sum(weight) / sum(squares) * sum(weight) as n_records,
            sum(label_weight) / nullif(sum(label_squares), 0) * sum(label_weight) as n_labels
        from scoped
        group by dataset, scope_name, k, j
    ),

    {% if onomast.clusterings() %}effects as ({{ onomast.design_effects() }}),{% endif %}

    scales as (
        select
            cells.dataset,
            positions.n as j,
            max({{ onomast.pick('positions.n', ['1'] + onomast.each('cells.scale_#', numbers[1:]), 0) }}) as scale
        from {{ onomast.step('int_fit__cells') }} as cells
        cross join {{ onomast.integers(0, numbers | length - 1) }} as positions
        group by cells.dataset, positions.n
    )

    {% set effects = ['effects.names_effect', 'effects.labels_effect'] if onomast.clusterings() else [onomast.number(1)] * 2 %}
    select
        means.*,
        scales.scale,
        {{ effects[0] }} as design_effect,
        means.n_records / {{ effects[0] }} as n_independent,
        means.n_labels / {{ effects[1] }} as n_independent_labels
    from means
    left join scales on means.dataset = scales.dataset and means.j = scales.j
    {% if onomast.clusterings() %}inner join effects on means.dataset = effects.dataset{% endif %}
{% endmacro %}

{# A query for the mean product of variables i and j in each scope, among all records and among the labelled. #}
{% macro variable_products() %}
    {% set numbers = [0] + onomast.variable_numbers() %}

    with by_variable as (
        select
            records.*,
            positions.n as i,
            {{ onomast.pick('positions.n', ['1'] + onomast.each('records.raw_#', numbers[1:]), 0) }} as raw
        from {{ onomast.centred_records() }} as records
        cross join {{ onomast.integers(0, numbers | length - 1) }} as positions
        {{ onomast.fence() }}
    ),

    -- Beside a centred variable an uncentred one will do, and most of its values are 0.
    wide as (
        select
            dataset,
            stratum,
            i,
            {% for j in numbers %}
                {{ 'sum(weight * raw * z_' ~ j ~ ')' if j else 'sum(case when i = 0 then weight else 0 end)' }} as product_{{ j }},
                sum(label_weight * own * z_{{ j }}) as label_product_{{ j }}{{ ',' if not loop.last }}
            {% endfor %}
        from (
            select *, {{ onomast.pick('i', onomast.each('z_#', numbers), 0) }} as own
            from by_variable
            where raw <> 0 or label_weight > 0
            {{ onomast.fence() }}
        ) as needed
        group by dataset, stratum, i
    ),

    sums as (
        select
            wide.dataset,
            {{ onomast.scope('wide.stratum') }} as stratum,
            wide.i,
            positions.n as j,
            {% for name in ['product', 'label_product'] %}
                sum({{ onomast.pick('positions.n', onomast.each('wide.' ~ name ~ '_#', numbers), 0) }}) as {{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        from wide
        cross join {{ onomast.integers(0, numbers | length - 1) }} as positions
        {{ onomast.join_scopes() }}
        group by wide.dataset, {{ onomast.scope('wide.stratum') }}, wide.i, positions.n
    )

    select
        dataset,
        stratum,
        i,
        j,
        {% for name in ['product', 'label_product'] %}
            {{ name }} / nullif(sum(case when i = 0 and j = 0 then {{ name }} end) over (partition by dataset, stratum), 0) as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from sums
{% endmacro %}
