{{ config(materialized='view') }}

{% set columns = onomast.analysed_columns() %}

select
    records.dataset,
    records.record_id,
    records.is_business,
    records.place_id,
    records.weight,
    records.case_id,
    records.cluster,
    records.group_label,
    records.has_label,
    {% for column in columns %}
        {{ column.alias }}s.level as {{ column.alias }}_level,
        {{ column.alias }}s.number as {{ column.alias }}_number,
    {% endfor %}
    {% for g in onomast.groups() %}
        records.p_bisg_{{ g }},
    {% endfor %}
    coalesce(stratums.level, '(blank)') as stratum
from {{ ref('int_records__labelled') }} as records
{{ onomast.join_values('records', columns + [{'alias': 'stratum'}]) }}
where {{ '1 = 1' if columns else '1 = 0' }}
