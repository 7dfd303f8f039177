{{ config(materialized='view') }}

{{ onomast.tilted_records() }}
