{# What the Python model of AUC and ROC found: rows of the kinds overall, pair and curve. #}
{% macro ranking_results() %}
    {% set text, number = dbt.type_string(), onomast.type_double() %}
    {{ onomast.python_result('int_probabilities__ranked', {
        'dataset': text, 'method': text, 'kind': text, 'group_name': text, 'other_group': text,
        'n': 'bigint', 'n_other': 'bigint', 'auc': number, 'low': number, 'high': number,
        'threshold': number, 'true_positive_rate': number, 'false_positive_rate': number,
    }) }}
{% endmacro %}
