{{ config(materialized='view') }}

{% set carried = ['race_label', 'is_hispanic', 'place_id', 'is_business'] %}

{{ onomast.with_census_races('(' ~ onomast.method_rows(carried, among=ref('study_methods')) ~ ')') }}
