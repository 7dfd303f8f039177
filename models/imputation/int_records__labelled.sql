{{ config(materialized='view') }}

select
    records.*,
    labels.group_label,
    labels.race_label,
    labels.is_hispanic,
    labels.has_label and not records.is_business and records.weight > 0 as has_label
from {{ ref('int_records__scored') }} as records
left join {{ ref('int_labels__read') }} as labels
    on
        records.dataset = labels.dataset
        {% for field in onomast.label_roles() if onomast.setting(field) %}
            and coalesce(records.{{ field }}, '') = labels.{{ field }}
        {% endfor %}
