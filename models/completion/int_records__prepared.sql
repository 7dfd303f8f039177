{# DuckDB computes these columns again faster than it stores them. #}
{{ config(materialized='view' if target.type == 'duckdb' else 'table') }}

{{ onomast.prepared_records() }}
