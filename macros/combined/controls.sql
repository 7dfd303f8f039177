{#
    CTEs for least squares of each outcome on the groups and the controls, over `kinds` of record.
    They end in `slopes`, with each control's slope under its name, and `imbalances`, with the
    covariances that estimating those adds to the groups' means, for a unit of residual variance.
#}
{% macro control_slopes(kinds) %}
    {% set groups, controls = onomast.groups(), onomast.each('z_#', onomast.variable_numbers('control')) %}
    {% set n_groups, size = groups | length, groups | length + controls | length %}
    {% set codes = range(onomast.variables() | selectattr('alias', 'in', onomast.study_columns('outcomes') | map(attribute='alias') | list) | map(attribute='n_levels') | max + 1) %}
    {% set keys = ['dataset', 'stratum', 'column_id'] %}
    {% set system = keys | join(', ') %}

    regressors as (
        select
            kinds.*,
            positions.n as i,
            {{ onomast.pick('positions.n', onomast.each('kinds.mass_#', groups) + onomast.each('kinds.weight * kinds.#', controls)) }} as own
        from {{ kinds }} as kinds
        cross join {{ onomast.integers(1, size) }} as positions
        {{ onomast.fence() }}
    ),

    -- A record is in one group only, so two groups' product is 0 whatever their probabilities.
    wide_products as (
        select
            dataset,
            scope_name as stratum,
            column_id,
            {% for g in groups %}
                sum(case when i = {{ loop.index }} then own when i > {{ n_groups }} then own * (mass_{{ g }} / weight) else 0 end) as product_{{ loop.index }},
            {% endfor %}
            {% for value in controls + onomast.each(onomast.target_value('outcome', '#'), codes) %}
                sum(own * {{ value }}) as product_{{ n_groups + loop.index }},
            {% endfor %}
            i
        from regressors
        where own <> 0 or i <= {{ n_groups }}
        group by dataset, scope_name, column_id, i
    ),

    products as (
        select
            wide_products.{{ keys | join(', wide_products.') }},
            wide_products.i,
            positions.n as j,
            {{ onomast.pick('positions.n', onomast.each('wide_products.product_#', range(1, size + codes | length + 1))) }} as total
        from wide_products
        cross join {{ onomast.integers(1, size + codes | length) }} as positions
    ),

    {% set weight %}sum(case when i <= {{ n_groups }} and j = i then total end) over (partition by {{ system }}){% endset %}
    mean_products as (
        select
            *,
            total / {{ weight }} as product,
            -- For a group, how far its mean of control j is from everyone's. For a control, a row of the identity.
            case
                when j <= {{ n_groups }} then 0
                when j > {{ size }} then null
                when i > {{ n_groups }} then case when i = j then 1 else 0 end
                else coalesce(
                    total / nullif(max(case when j = i then total end) over (partition by {{ system }}, i), 0)
                    - sum(case when i <= {{ n_groups }} then total end) over (partition by {{ system }}, j) / {{ weight }}, 0
                )
            end as contrast
        from products
    ),

    {% set column = 'case when given.j <= ' ~ size ~ ' then given.j else ' ~ (size + 1 - 1000) ~ ' - given.j end' %}
    normal_equations as (
        {{ onomast.matrix_entries('mean_products', keys, [
            ("''", 'given.i', column, 'given.product'),
            ("''", '-given.i', column, 'coalesce(given.contrast, 0)'),
            ("''", 'given.j', '-given.i', 'case when given.i <= ' ~ n_groups ~ ' then given.contrast end'),
            ("''", '-given.i', '-given.j', 'case when greatest(given.i, given.j) <= ' ~ n_groups ~ ' then 0 end'),
        ]) }}
    ),

    least_squares as ({{ onomast.eliminate('normal_equations', keys, size, '1e-11') }} {{ onomast.computed_once() }}),

    slopes as (
        select
            {{ system }},
            {% for control in controls %}sum(case when i = {{ n_groups + loop.index }} then entry else 0 end) as {{ control }}, {% endfor %}
            j - 1000 as code
        from least_squares
        where j >= 1000
        group by {{ system }}, j
    ),

    imbalances as (
        select
            {{ system }},
            {% for g in groups %}sum(case when j = {{ loop.index }} then entry end) as c_{{ g }}, {% endfor %}
            i as k
        from least_squares
        where j < 1000
        group by {{ system }}, i
    )
{% endmacro %}
