{{ config(materialized='view') }}

{% set ethnicity = onomast.pack().get('ethnicity') %}
{% set numbers = {} %}
{% for g in onomast.groups() %}
    {% do numbers.update({'p_' ~ g: onomast.type_double()}) %}
{% endfor %}
{% for race in onomast.groups() if ethnicity and race != ethnicity %}
    {% do numbers.update({'p_race_' ~ race: onomast.type_double()}) %}
{% endfor %}
{% set columns = dict(
    numbers,
    dataset=dbt.type_string(), record_id='bigint',
    is_business='boolean', has_race='boolean', has_ethnicity='boolean'
) %}

select
    records.dataset,
    records.record_id,
    methods.method,
    records.is_business,
    {% for column in numbers %}
        records.{{ column }},
    {% endfor %}
    case when records.has_race then 'recorded' else 'imputed' end as race_source,
    case when records.has_ethnicity then 'recorded' else 'imputed' end as ethnicity_source
from {{ onomast.python_result('int_records__split', columns) }} as records
inner join {{ ref('study_methods') }} as methods on records.dataset = methods.dataset
