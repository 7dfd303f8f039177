{{ config(materialized='view') }}

{% set recorded = 'is_hispanic' if onomast.races() else 'race_label' %}

select
    dataset,
    record_id,
    method,
    is_business,
    {% for g in onomast.groups() %}
        p_{{ g }},
    {% endfor %}
    {% for race in onomast.races() %}
        {{ onomast.race_probability(race, 'p_') }} as p_race_{{ race }},
    {% endfor %}
    case when race_label is null then 'imputed' else 'recorded' end as race_source,
    case when {{ recorded }} is null then 'imputed' else 'recorded' end as ethnicity_source
from {{ ref('int_records__tilted') }}
