{{ config(materialized='table') }}

{{ onomast.impute(ref('defendants'), first_name='given_name', last_name='surname', zip='home_zip') }}
