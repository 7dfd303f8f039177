{{ config(materialized='view') }}

{{ onomast.labelled_records() }}
