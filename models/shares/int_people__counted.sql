{{ config(materialized='view') }}

{{ onomast.counted_people() }}
