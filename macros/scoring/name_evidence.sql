{#
    CTEs that end in `name_evidence`: one row for each distinct (kind, raw_name) of `source`. It has
    the evidence of the textbook methods if `is_textbook`, and that of `full` if `is_full`.
    `found` is 1 for a listed name, 2 for one with a listed part and 3 for an unlisted one. With no
    evidence it is 0, and so is every log. `is_reused` says that the result is mentioned several
    times. Where it is not, Spark's optimizer fails on steps that are computed once.
#}
{% macro name_evidence(source, is_textbook, is_full, is_reused) %}
    {{ onomast.clean_names(source) }},

    whole_names as (
        select
            cleaned.*,
            {% for g in onomast.table_groups() %}listed.ll_textbook_{{ g }}, listed.ll_{{ g }}, {% endfor %}
            listed.n_people,
            coalesce(listed.female_share, 0.5) as female_share,
            listed.kind is not null as is_listed,
            listed.kind is not null or {{ onomast.is_more_than_an_initial('cleaned.name_key') }} as is_name,
            -- Names with an id are judged by their parts. LE BLANC is one name, but HA-LE is no HALE.
            case
                when listed.kind is null
                    or cleaned.kind = 'last' and cleaned.words like '% %' and (listed.n_people = 0 or cleaned.raw_name like '%-%')
                    then left(cleaned.kind, 1) || cleaned.raw_name
            end as name_id
        from {{ onomast.lookup('ref_names') }} as listed
        right join cleaned_names as cleaned on listed.kind = cleaned.kind and listed.name_key = cleaned.name_key
        {{ onomast.computed_once() if is_reused }}
    ),

    {{ onomast.name_parts(is_full, is_reused) }},

    {% if is_textbook %}{{ onomast.textbook_names('whole_names') }},{% endif %}

    {% if is_full %}{{ onomast.full_names('textbook_names' if is_textbook else 'whole_names') }},{% endif %}

    name_evidence as (
        select *, {{ 'full_found' if is_full else 'textbook_found' }} as found
        from {{ 'full_names' if is_full else 'textbook_names' }}
        {{ onomast.computed_once() if is_reused }}
    )
{% endmacro %}

{#
    The CTE `textbook_names`: `source` with textbook_<g>, which is log Pr(name | group) as the list
    gives it: for the name, or else its first listed part, or else all other names.
#}
{% macro textbook_names(source) %}
    {{ onomast.first_parts() }},

    textbook_names as (
        select
            whole.*,
            {% for g in onomast.table_groups() %}
                coalesce(whole.ll_textbook_{{ g }}, first_parts.ll_textbook_{{ g }}, others.ll_textbook_{{ g }}, 0)
                    as textbook_{{ g }},
            {% endfor %}
            case
                when whole.ll_textbook_{{ onomast.table_groups() | first }} is not null then 1
                when first_parts.name_id is not null then 2
                when others.ll_textbook_{{ onomast.table_groups() | first }} is not null then 3
                else 0
            end as textbook_found
        from {{ source }} as whole
        left join {{ onomast.lookup('ref_unlisted_names') }} as others
            on case when whole.is_name then whole.kind end = others.kind
        left join first_parts on whole.name_id = first_parts.name_id
        {{ onomast.fence() }}
    )
{% endmacro %}

{#
    The CTE `full_names`: `source` with full_<g>, which is log Pr(name | group) times the weight of
    its kind, less the log of its mean over the country. ratio_<g> is its exponential.
#}
{% macro full_names(source) %}
    {% set groups = onomast.table_groups() %}

    {{ onomast.part_evidence() }},

    {{ onomast.agreements() }},

    own_names as (
        select
            whole.*,
            {% for g in groups %}
                coalesce(whole.ll_{{ g }}, part_evidence.ll_{{ g }}, 0) as own_{{ g }},
                agreements.log_odds_{{ g }},
            {% endfor %}
            case
                when whole.is_listed then 1
                when part_evidence.n_listed = 1 then 2
                when others.kind is not null then 3
                else 0
            end as full_found
        from {{ source }} as whole
        left join {{ onomast.lookup('ref_unlisted_names') }} as others
            on case when whole.is_name then whole.kind end = others.kind
        left join part_evidence on whole.name_id = part_evidence.name_id
        left join agreements on whole.name_id = agreements.name_id
        {{ onomast.fence() }}
    ),

    -- Two surnames that agree count for no less than either.
    weighted_names as (
        select
            {% for g in groups %}least(own_{{ g }}, log_odds_{{ g }} + agreed) * weight as weighted_{{ g }}, {% endfor %}
            *
        from (
            select
                *,
                case {% for g in groups %}when log_odds_{{ g }} = 0 then own_{{ g }} {% endfor %}end as agreed,
                case kind
                    {% for kind in ['last', 'first', 'middle'] %}
                        when '{{ kind }}' then {{ onomast.number(onomast.pack().weights.get(kind, 1)) }}
                    {% endfor %}
                end as weight
            from own_names
        ) as settled
        {{ onomast.fence() }}
    ),

    averaged_names as (
        select
            peaked.*,
            peaked.peak + ln(
                0 {% for g in groups %} + nation.share_{{ g }} * {{ onomast.floored_exp('peaked.weighted_' ~ g ~ ' - peaked.peak') }}{% endfor %}
            ) as log_mean
        from (
            select *, greatest(weighted_{{ groups | join(', weighted_') }}) as peak from weighted_names
        ) as peaked
        cross join {{ onomast.lookup('ref_nation') }} as nation
        {{ onomast.fence() }}
    ),

    full_names as (
        select
            {% for g in groups %}
                weighted_{{ g }} - log_mean as full_{{ g }},
                {{ onomast.floored_exp('weighted_' ~ g ~ ' - log_mean') }} as ratio_{{ g }},
            {% endfor %}
            *
        from averaged_names
    )
{% endmacro %}
