{{ config(materialized='view') }}

{{ onomast.method_rows(['group_label', 'weight'], labelled=true) }}
