{{ config(post_hook='{{ onomast.refuse_unusable_columns(this) }}') }}

{{ onomast.read_values() }}
