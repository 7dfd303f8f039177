{{ config(post_hook=[
    '{{ onomast.refuse_names(this) }}',
    '{{ onomast.refuse_bad_records(this) }}',
    '{{ onomast.refuse_bad_places(this) }}',
]) }}

{{ onomast.staged_records() }}
