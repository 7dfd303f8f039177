{# Each dataset's distinct answers, and what they mean. #}
{% macro read_dataset_labels() %}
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
        from {{ onomast.step('stg_onomast__records') }}
    ),

    labels as (
        {{ onomast.read_labels('label_answers', mapped, onomast.text_rows(['field', 'header'], headers)) }}
    )

    -- A file that records ethnicity alone, or "Hispanic" as a race, reveals the group of Hispanics
    -- and of nobody else. Judged on them alone, every method would seem to miss Hispanics.
    select
        *,
        group_label is not null and reveals_others as has_label,
        -- Partial labels teach `combined` too, unless the whole ones are of that one-sided kind.
        (race_label is not null or is_hispanic is not null) and (reveals_others or not reveals_any) as is_training
    from (
        select
            *,
            count(case when group_label is not null and not coalesce(is_hispanic, false) then 1 end) over (partition by dataset) > 0 as reveals_others,
            count(group_label) over (partition by dataset) > 0 as reveals_any
        from labels
    ) as judged
{% endmacro %}

{# The scored records with their labels. #}
{% macro labelled_records() %}
    select
        records.*,
        labels.group_label,
        labels.race_label,
        labels.is_hispanic,
        labels.is_training,
        labels.has_label and not records.is_business and records.weight > 0 as has_label
    from {{ onomast.step('int_records__scored') }} as records
    left join {{ onomast.step('int_labels__read') }} as labels
        on
            records.dataset = labels.dataset
            {% for field in onomast.label_roles() if onomast.setting(field) %}
                and coalesce(records.{{ field }}, '') = labels.{{ field }}
            {% endfor %}
{% endmacro %}
