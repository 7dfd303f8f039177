{{ config(materialized='view') }}

select
    place_id,
    place_level,
    code,
    {% for group in onomast.output_groups() %}
        n_{{ group.parts | join(' + n_') }} as n_{{ group.slug }},
    {% endfor %}
    parent_id
from {{ ref('ref_place_counts') }}
