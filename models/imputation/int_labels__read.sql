{{ config(post_hook='{{ onomast.refuse_unread_labels(this) }}') }}

{% set mapped = onomast.text_rows(['label_value', 'target'], onomast.setting('label_map').items() | list) %}
{% set headers = [] %}
{% for field in onomast.label_roles() %}
    {% do headers.append([field, onomast.header_of(field)]) %}
{% endfor %}

with label_answers as (
    select distinct
        {% for field in onomast.label_roles() %}
            coalesce({{ field }}, '') as {{ field }},
        {% endfor %}
        dataset
    from {{ ref('stg_onomast__records') }}
),

labels as (
    {{ onomast.read_labels('label_answers', mapped, onomast.text_rows(['field', 'header'], headers)) }}
)

-- A file that records ethnicity alone, or "Hispanic" as a race, reveals the group of Hispanics
-- and of nobody else. Judged on them alone, every method would seem to miss Hispanics.
select
    *,
    group_label is not null and 1 = max(
        case when group_label is null or is_hispanic then 0 else 1 end
    ) over (partition by dataset) as has_label
from labels
