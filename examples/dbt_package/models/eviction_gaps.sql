{{ config(materialized='table') }}

{{ onomast.disparities(
    ref('defendants'), outcome='evicted', reference='white',
    first_name='given_name', last_name='surname', zip='home_zip', race='race', ethnicity='ethnicity'
) }}
