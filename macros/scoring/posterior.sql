{# The evidence that each method adds up. Textbook methods leave it unsmoothed and unweighted. #}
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
    One group's log odds, by Bayes' rule (Elliott et al. 2009; Voicu 2018). Names and place are taken
    to be independent within a group, so each piece of `evidence` is one more term of a sum. The terms
    come from `places`, `nation` and <kind>_names, and every one is finite.
#}
{% macro log_odds(g, method, evidence, kinds, is_nobody) %}
    {% if 'place' in evidence %}
        places.log_{{ 'prior' if method == 'full' else 'textbook' }}_{{ g }}
    {% else %}
        nation.log_surname_prior_{{ g }}
    {% endif %}
    + case when {{ is_nobody }} then 0 else 0
        {% for kind in kinds if kind in evidence %}
            {% if method == 'full' and kind == 'last' %}
                + {{ onomast.surname_term(g, 'first' in kinds) }}
            {% else %}
                + {{ kind }}_names.{{ 'full' if method == 'full' else 'textbook' }}_{{ g }}
            {% endif %}
        {% endfor %}
    end
{% endmacro %}

{#
    What `full` makes of a surname. Some women bear that of a spouse from any group, which says
    nothing: a ratio of 1. And in one region, the groups share surnames more than elsewhere.
#}
{% macro surname_term(g, has_first) %}
    {% set spouses = onomast.pack().smoothing.get('spouses', 0) %}
    {% set regional = (onomast.shared_surnames() or {}).get('odds', {}).get(g) %}
    {# The sex comes from the first name, but counts as part of the surname's step. #}
    {% set female = 'first_names.female_share' if has_first else onomast.number(0.5) %}
    {% if spouses %}
        ln(last_names.ratio_{{ g }} + {{ onomast.number(spouses) }} * {{ female }} * (1 - last_names.ratio_{{ g }}) + 1e-90)
    {% else %}
        last_names.full_{{ g }}
    {% endif %}
    {% if regional %}
        + case when places.has_shared_surnames and last_names.found > 0 then ln({{ onomast.number(regional) }}) else 0 end
    {% endif %}
{% endmacro %}

{#
    The CTE `posteriors`, by log-sum-exp. `scores` names sets of log odds onomast_<name>_<g> of
    `source`. Each gives onomast_p_<name>_<g>, summed over the parts of a merged group.
#}
{% macro posteriors(source, scores) %}
    {% set groups = onomast.table_groups() %}

    peaks as (
        select
            *
            {% for name in scores %}
                , greatest(onomast_{{ name }}_{{ groups | join(', onomast_' ~ name ~ '_') }}) as onomast_peak_{{ name }}
            {% endfor %}
        from {{ source }}
        {{ onomast.fence() }}
    ),

    -- Less their peak, the odds cannot overflow, and their total is at least 1.
    odds as (
        select
            *
            {% for name in scores %}
                {% for g in groups %}
                    , {{ onomast.floored_exp('onomast_' ~ name ~ '_' ~ g ~ ' - onomast_peak_' ~ name) }} as onomast_odds_{{ name }}_{{ g }}
                {% endfor %}
            {% endfor %}
        from peaks
        {{ onomast.fence() }}
    ),

    posteriors as (
        select
            *
            {% for name, (method, _) in scores.items() %}
                {% for group in onomast.output_groups() %}
                    , {{ onomast.probability(name, method, group.parts) }} as onomast_p_{{ name }}_{{ group.slug }}
                {% endfor %}
            {% endfor %}
        from (
            select
                *
                {% for name in scores %}
                    , {{ onomast.total('onomast_odds_' ~ name ~ '_', groups) }} as onomast_total_{{ name }}
                {% endfor %}
            from odds
        ) as totalled
    )
{% endmacro %}

{# `full` allows for strays: a few records whose names and place say nothing of their group. #}
{% macro probability(name, method, parts) %}
    {% set share = onomast.total('onomast_odds_' ~ name ~ '_', parts) ~ ' / onomast_total_' ~ name %}
    {% set strays = onomast.pack().smoothing.get('strays', 0) if method == 'full' else 0 %}
    {% if strays %}
        {{ onomast.number(1 - strays) }} * {{ share }} + {{ onomast.number(strays) }} * {{ onomast.total('onomast_national_', parts) }}
    {% else %}
        {# What a zero count leaves is no chance at all. #}
        case when {{ share }} < 1e-45 then 0 else {{ share }} end
    {% endif %}
{% endmacro %}

{# The sum of the columns <prefix><group>. #}
{% macro total(prefix, groups) %}{{ return('(' ~ prefix ~ groups | join(' + ' ~ prefix) ~ ')') }}{% endmacro %}

{# log(count / total). A zero counts as vanishingly small, so that zeros that clash still give an answer. #}
{% macro log_share(count, total) -%}
    (case when {{ count }} > 0 then ln({{ count }}) else -150 end - ln(case when {{ total }} > 0 then {{ total }} else 1 end))
{%- endmacro %}
