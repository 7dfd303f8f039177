{#
    CTEs that end in `name_evidence`: one row for each distinct (kind, raw_name) of `source`, with
    Pr(name | group) in its textbook form (textbook_<g>), in its full and weighted form, as a ratio
    to Pr(name) (ratio_<g>), or both. `found` is 1 for a listed name, 2 for one with a listed part
    and 3 for an unlisted one. With no evidence it is 0, and every factor is 1.
#}
{% macro name_evidence(source, is_textbook, is_full) %}
    {% set groups = onomast.table_groups() %}
    {% set weight %}
        case kind
            {% for kind in ['last', 'first', 'middle'] %}
                when '{{ kind }}' then {{ onomast.number(onomast.pack().weights.get(kind, 1)) }}
            {% endfor %}
        end
    {% endset %}

    {% set agreed_ll %}
        case
            {% for g in groups %}
                when agreements.log_odds_{{ g }} = 0 then coalesce(whole.ll_{{ g }}, part_evidence.ll_{{ g }})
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
            listed.female_share,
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
    ),

    {{ onomast.name_parts(is_full) }},
    {% if is_textbook %}{{ onomast.first_parts() }},{% endif %}
    {% if is_full %}{{ onomast.part_evidence() }}, {{ onomast.agreements() }},{% endif %}

    name_logs as (
        select
            whole.kind,
            whole.raw_name,
            whole.name_key,
            whole.is_business,
            whole.pair_bits,
            coalesce(whole.female_share, 0.5) as female_share,
            {% for g in groups %}
                {% if is_textbook %}
                    {{ onomast.factor('coalesce(whole.ll_textbook_' ~ g ~ ', first_parts.ll_textbook_' ~ g ~ ', others.ll_textbook_' ~ g ~ ', 0)') }} as textbook_{{ g }},
                {% endif %}
                {% if is_full %}
                    -- Two surnames that agree count for no less than either.
                    least(
                        coalesce(whole.ll_{{ g }}, part_evidence.ll_{{ g }}, 0),
                        agreements.log_odds_{{ g }} + {{ agreed_ll }}
                    ) as ll_{{ g }},
                {% endif %}
            {% endfor %}
            case
                {% if is_full %}
                    when whole.is_listed then 1
                    when part_evidence.n_listed = 1 then 2
                    when others.kind is not null then 3
                {% else %}
                    when whole.ll_textbook_{{ groups | first }} is not null then 1
                    when first_parts.name_id is not null then 2
                    when others.ll_textbook_{{ groups | first }} is not null then 3
                {% endif %}
                else 0
            end as found
        from whole_names as whole
        left join {{ onomast.lookup('ref_unlisted_names') }} as others
            on case when whole.is_name then whole.kind end = others.kind
        {% if is_full %}
            left join part_evidence on whole.name_id = part_evidence.name_id
            left join agreements on whole.name_id = agreements.name_id
        {% endif %}
        {% if is_textbook %}
            left join first_parts on whole.name_id = first_parts.name_id
        {% endif %}
        {{ onomast.fence() }}
    ),

    {% if is_full %}
        {# Less their peak, the logs cannot overflow. #}
        weighted_names as (
            select
                {% for g in groups %}
                    {{ onomast.factor('(ll_' ~ g ~ ' - peak) * weight') }} as likelihood_{{ g }},
                {% endfor %}
                peaked.*
            from (
                select *, greatest(ll_{{ groups | join(', ll_') }}) as peak, {{ weight }} as weight from name_logs
                {{ onomast.fence() }}
            ) as peaked
            {{ onomast.fence() }}
        ),

        name_evidence as (
            select
                {% for g in groups %}likelihood_{{ g }} / overall as ratio_{{ g }}, {% endfor %}
                averaged.*
            from (
                select
                    weighted_names.*,
                    {% for g in groups %}likelihood_{{ g }} * nation.share_{{ g }} {{ '+' if not loop.last }} {% endfor %} as overall
                from weighted_names
                cross join {{ onomast.lookup('ref_nation') }} as nation
            ) as averaged
        )
    {% else %}
        name_evidence as (select * from name_logs)
    {% endif %}
{% endmacro %}

{# Such as last+first_unlisted: a digit for each kind's `found` picks one of the fixed texts. #}
{% macro name_match(kinds, is_business, is_nobody) %}
    {% set texts, digits = [], ['1'] %}
    {% for number in range(4 ** kinds | length) %}
        {% set found = [] %}
        {% for kind in kinds %}
            {% set digit = number // 4 ** loop.revindex0 % 4 %}
            {% do found.append(kind ~ ['', '_parts', '_unlisted'][digit - 1]) if digit %}
        {% endfor %}
        {% do texts.append(found | join('+') or 'none') %}
    {% endfor %}
    {% for kind in kinds %}{% do digits.append(kind ~ '_names.found * ' ~ 4 ** loop.revindex0) %}{% endfor %}
    {% set position %}
        case when {{ is_business }} then {{ texts | length + 1 }} when {{ is_nobody }} then 1 else {{ digits | join(' + ') }} end
    {% endset %}
    {{ onomast.one_of(texts + ['business'], position) }}
{% endmacro %}
