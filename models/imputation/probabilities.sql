{{ config(materialized='view') }}

{{ onomast.method_rows() }}
