{#
    Solves three systems for each scope. In the result, an index from 1000 is a right-hand side.

    names    ridge regression of each variable on the steps of evidence: the covariance of group i
             with variable j - 1000 that it implies, and at j = i that covariance's variance
    labels   regression of the labels' misses on the variables: the mean product with variable i - 1
             that it implies for group j - 1000 among all records, and at j = i that mean's noise
    inverse  the inverse of the variables' mean products, with indices one higher
#}
{% macro fit_solutions() %}
    {% set priors, sums = onomast.priors(), onomast.step('int_fit__sums') %}
    {% set n_groups, n_variables = onomast.groups() | length, onomast.variables() | length %}
    {% set keys = ['dataset', 'stratum'] %}
    {# Names have small effects of their own, which more records do not average away. #}
    {% set sharpness = '/ (1 / given.n_independent + ' ~ onomast.number(1 / priors.sharpest) ~ ')' %}

    {% set entries = [] %}
    {% for b in [1, 2, 3] %}
        {% set row = 'given.k + ' ~ (b - 1) * n_groups %}
        {% set ridge = 'case when given.j = ' ~ row ~ ' then ' ~ onomast.number(priors.effects[b - 1] ** -2) ~ ' else 0 end' %}
        {% do entries.extend([
            ("'names'", row, 'given.j', 'given.gram_' ~ b ~ sharpness ~ ' + ' ~ ridge),
            ("'names'", row, '-1000 - given.j', 'given.lever_z_' ~ b ~ sharpness),
            ("'names'", row, '-given.j', ('' if b == 1 else '0 * ') ~ 'given.hidden'),
        ]) %}
    {% endfor %}
    {% do entries.extend([
        ("'names'", '-given.k', 'given.j', 'coalesce(given.hidden, 0 * given.gram_1)'),
        ("'names'", '-given.k', '-1000 - given.j', '0 * given.share_z'),
        ("'names'", '-given.k', '-given.j', 'case when given.j = given.k then 0 end'),
        ("'labels'", 'given.j + 1', '-1000 - given.k', 'given.miss_z'),
        ("'labels'", '-given.j - 1', '-1000 - given.k', '0 * given.miss_z'),
    ]) %}
    {# One record's worth of ridge keeps a level that no label has from swaying the rest. #}
    {% set is_own = 'case when given.i = given.j then ' %}
    {% set of_variables = [
        ("'labels'", 'given.i + 1', 'given.j + 1', 'given.label_product + ' ~ is_own ~ 'given.ridge else 0 end'),
        ("'labels'", 'given.i + 1', '-given.j - 1', 'given.product + 0 * given.ridge'),
        ("'labels'", '-given.i - 1', 'given.j + 1', 'given.product + 0 * given.ridge'),
        ("'labels'", '-given.i - 1', '-given.j - 1', is_own ~ '0 * given.ridge end'),
        ("'inverse'", 'given.i + 1', 'given.j + 1', 'given.product'),
        ("'inverse'", 'given.i + 1', '-given.j - 1', is_own ~ '1 else 0 end'),
        ("'inverse'", '-given.i - 1', 'given.j + 1', is_own ~ '1 else 0 end'),
        ("'inverse'", '-given.i - 1', '-given.j - 1', '0'),
    ] %}

    with products as ({{ onomast.variable_products() }}),

    ridged as (
        select
            products.*,
            case when products.i = 0 then 0.001 else sums.scale * sums.scale end / sums.n_independent_labels as ridge
        from products
        inner join {{ sums }} as sums
            on products.dataset = sums.dataset and products.stratum = sums.stratum and products.i = sums.j and sums.k = 1
    ),

    matrices as (
        {{ onomast.matrix_entries(sums, keys, entries) }}
        union all
        {{ onomast.matrix_entries('ridged', keys, of_variables) }}
    )

    {{ onomast.eliminate('matrices', keys, [3 * n_groups, n_variables + 1] | max, "case when system = 'inverse' then 1e-3 else 1e-9 end") }}
{% endmacro %}
