{# Every estimator's rows: those made in SQL, and those of the Python model. `c_<g>` is the covariance
   of a row's estimate with that of group g. #}
{% macro estimate_rows() %}
    {% set text, number = dbt.type_string(), onomast.type_double() %}
    {% set columns = {
        'dataset': text, 'column_id': text, 'level': text, 'stratum': text, 'estimator': text,
        'group_name': text, 'estimate': number, 'variance': number, 'n_effective': number,
        'n_used': number, 'is_converged': 'boolean',
    } %}
    {% for g in onomast.groups() %}
        {% do columns.update({'c_' ~ g: number}) %}
    {% endfor %}
    {% set lacking = 'cast(null as ' ~ text ~ ') as basis, cast(null as ' ~ number ~ ') as labels_to_halve' %}
    select {{ columns | join(', ') }}, basis, labels_to_halve from {{ ref('onomast', 'int_disparities__combined') }}
    union all
    select {{ columns | join(', ') }}, {{ lacking }} from {{ ref('onomast', 'int_disparities__weighted') }}
    union all
    select {{ columns | join(', ') }}, {{ lacking }} from {{ onomast.python_result('int_disparities__modelled', columns) }} as modelled
{% endmacro %}

{# How far a difference's interval reaches on one side, from the reaches `a` and `b` of its two
   terms' intervals and their correlation (Zou and Donner's MOVER). #}
{% macro joint_reach(a, b) -%}
    sqrt(abs(power({{ a }}, 2) + power({{ b }}, 2) - 2 * correlation * ({{ a }}) * ({{ b }})))
{%- endmacro %}

{% macro recommended_estimator() %}{{ return('adjusted' if onomast.listed('controls') else 'combined') }}{% endmacro %}
