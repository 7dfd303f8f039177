{{ config(materialized='view') }}

{{ onomast.method_rows(
    [
        'group_label', 'race_label', 'is_hispanic', 'has_label', 'weight',
        'place_id', 'is_business', 'case_id', 'cluster', 'record_position',
    ],
    among=ref('study_methods')
) }}
