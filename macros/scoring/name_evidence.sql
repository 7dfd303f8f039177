{#
    CTEs that end in `name_evidence`: one row for each distinct (kind, raw_name) of `source`, with
    log Pr(name | group) in its textbook form (ll_textbook_<g>), its full and weighted form
    (ll_<g>), or both. Each is 0 where there is no evidence, and `found` is then null.
#}
{% macro name_evidence(source, is_textbook, is_full) %}
    {% set groups = onomast.table_groups() %}
    {% set weight %}
        case whole.kind
            {% for kind in ['last', 'first', 'middle'] %}
                when '{{ kind }}' then {{ onomast.number(onomast.pack().weights.get(kind, 1)) }}
            {% endfor %}
        end
    {% endset %}

    {{ onomast.clean_names(source) }},

    whole_names as (
        select
            cleaned.*,
            {% for g in groups %}
                {% if is_textbook %}listed.ll_textbook_{{ g }},{% endif %}
                {% if is_full %}listed.ll_{{ g }},{% endif %}
            {% endfor %}
            listed.is_borrowed,
            case
                when listed.kind is not null then 'listed'
                when {{ onomast.is_more_than_an_initial('cleaned.name_key') }} then 'unlisted'
            end as found,
            case when listed.kind is null then left(cleaned.kind, 1) || cleaned.raw_name end as name_id
        from {{ onomast.lookup('ref_names') }} as listed
        right join cleaned_names as cleaned on listed.kind = cleaned.kind and listed.name_key = cleaned.name_key
    ),

    {% if is_full %}
        {{ onomast.part_evidence() }},
    {% endif %}

    name_evidence as (
        select
            whole.kind,
            whole.raw_name,
            whole.name_key,
            whole.is_business,
            whole.pair_bits,
            {% for g in groups %}
                {% if is_textbook %}
                    coalesce(whole.ll_textbook_{{ g }}, others.ll_textbook_{{ g }}, 0) as ll_textbook_{{ g }},
                {% endif %}
                {% if is_full %}
                    coalesce(whole.ll_{{ g }}, part_evidence.ll_{{ g }}, 0) * {{ weight }} as ll_{{ g }},
                {% endif %}
            {% endfor %}
            case
                {% if not is_full %}
                    when coalesce(whole.is_borrowed, others.is_borrowed) then null
                {% endif %}
                when whole.found = 'listed' then whole.kind
                {% if is_full %}
                    when part_evidence.n_listed = 1 then whole.kind || '_parts'
                {% endif %}
                when others.kind is not null then whole.kind || '_unlisted'
            end as found
        from whole_names as whole
        left join {{ onomast.lookup('ref_unlisted_names') }} as others
            on case when whole.found = 'unlisted' then whole.kind end = others.kind
        {% if is_full %}
            left join part_evidence on whole.name_id = part_evidence.name_id
        {% endif %}
    )
{% endmacro %}
