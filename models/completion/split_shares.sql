{% set text, number = dbt.type_string(), onomast.type_double() %}
{% set columns = {
    'dataset': text, 'race': text, 'census_share': number, 'share': number,
    'learned_from': text, 'prior_source': text,
} %}

select {{ columns | join(', ') }}
from {{ onomast.python_result('int_forms__learned', columns) }} as forms
