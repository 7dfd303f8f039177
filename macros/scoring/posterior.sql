{# The evidence that each method multiplies. Textbook methods leave it unsmoothed and unweighted. #}
{% macro methods() %}
    {{ return({
        'surname': ['last'],
        'geography': ['place'],
        'bisg': ['place', 'last'],
        'bifsg': ['place', 'last', 'first', 'middle'],
        'full': ['place', 'last', 'first', 'middle'],
    }) }}
{% endmacro %}

{#
    One group's odds, by Bayes' rule (Elliott et al. 2009; Voicu 2018): names and place are taken to
    be independent within a group. The factors come from `places`, `nation` and <kind>_names.
#}
{% macro odds(g, method, evidence, kinds, is_nobody) %}
    {% set factors = [] %}
    {% for kind in kinds if kind in evidence %}
        {% if method != 'full' %}
            {% do factors.append(kind ~ '_names.textbook_' ~ g) %}
        {% elif kind == 'last' %}
            {% do factors.append(onomast.surname_factor(g, 'first' in kinds)) %}
        {% else %}
            {% do factors.append(kind ~ '_names.ratio_' ~ g) %}
        {% endif %}
    {% endfor %}
    {% if 'place' not in evidence %}
        exp(nation.log_surname_prior_{{ g }})
    {% else %}
        places.{{ 'prior' if method == 'full' else 'textbook' }}_{{ g }}
    {% endif %}
    {% if factors %}
        * case when {{ is_nobody }} then 1 else {{ factors | join(' * ') }} end
    {% endif %}
{% endmacro %}

{#
    What `full` makes of a surname. Some women bear that of a spouse from any group, which says
    nothing: a ratio of 1. And in one region, the groups share surnames more than elsewhere.
#}
{% macro surname_factor(g, has_first) %}
    {% set spouses = onomast.pack().smoothing.get('spouses', 0) %}
    {% set regional = (onomast.shared_surnames() or {}).get('odds', {}).get(g) %}
    {# The sex comes from the first name, but counts as part of the surname's step. #}
    {% set female = 'first_names.female_share' if has_first else onomast.number(0.5) %}
    {% if spouses %}
        (last_names.ratio_{{ g }} + {{ onomast.number(spouses) }} * {{ female }} * (1 - last_names.ratio_{{ g }}))
    {% else %}
        last_names.ratio_{{ g }}
    {% endif %}
    {% if regional %}
        * case when places.has_shared_surnames and last_names.found > 0 then {{ onomast.number(regional) }} else 1 end
    {% endif %}
{% endmacro %}

{#
    The CTE `posteriors`. `scores` names sets of odds onomast_<name>_<g> of `source`. Each gives
    onomast_p_<name>_<g>, summed over the parts of a merged group. `full` allows for strays: a few
    records whose names and place say nothing of their group.
#}
{% macro posteriors(source, scores) %}
    {% set groups = onomast.table_groups() %}

    posteriors as (
        select
            *
            {% for name, (method, _) in scores.items() %}
                {% set strays = onomast.pack().smoothing.get('strays', 0) if method == 'full' else 0 %}
                {% for group in onomast.output_groups() %}
                    {% set odds = '(onomast_' ~ name ~ '_' ~ group.parts | join(' + onomast_' ~ name ~ '_') ~ ')' %}
                    {% if strays %}
                        , {{ odds }} * ({{ onomast.number(1 - strays) }} / onomast_total_{{ name }})
                        + {{ onomast.number(strays) }} * (onomast_national_{{ group.parts | join(' + onomast_national_') }})
                    {% else %}
                        {# What a zero count leaves is no chance at all. #}
                        , case when {{ odds }} / onomast_total_{{ name }} < 1e-45 then 0 else {{ odds }} / onomast_total_{{ name }} end
                    {% endif %}
                    as onomast_p_{{ name }}_{{ group.slug }}
                {% endfor %}
            {% endfor %}
        from (
            select
                *
                {% for name in scores %}
                    , onomast_{{ name }}_{{ groups | join(' + onomast_' ~ name ~ '_') }} as onomast_total_{{ name }}
                {% endfor %}
            from {{ source }}
        ) as totalled
    )
{% endmacro %}

{#
    A log as a factor, taken once for each distinct name or place rather than for each record.
    The floor lets four be multiplied without underflow, so the odds never sum to zero.
#}
{% macro factor(log) -%}
    exp(case when {{ log }} < -172 then -172 else {{ log }} end)
{%- endmacro %}

{# log(count / total). A zero counts as vanishingly small, so that zeros that clash still give an answer. #}
{% macro log_share(count, total) -%}
    (case when {{ count }} > 0 then ln({{ count }}) else -150 end - ln(case when {{ total }} > 0 then {{ total }} else 1 end))
{%- endmacro %}
