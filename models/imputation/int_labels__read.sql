{{ config(post_hook='{{ onomast.refuse_unread_labels(this) }}') }}

{{ onomast.read_dataset_labels() }}
