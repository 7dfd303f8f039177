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
    CTEs that end in `posteriors`: Bayes' rule in log space (Elliott et al. 2009; Voicu 2018).
    `scores` names sets of columns onomast_<name>_<g> of `source`, each a log prior plus log
    likelihoods. Each gives onomast_p_<name>_<g>, summed over the parts of a merged group.
    After subtracting the peak, the total is at least 1, so nothing overflows or divides by zero.
    `full` allows for strays: a few records whose names and place say nothing of their group.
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
                {% set strays = onomast.pack().smoothing.get('strays', 0) if method == 'full' else 0 %}
                {% set odds = 'onomast_odds_' ~ name ~ '_' %}
                {% for group in onomast.output_groups() %}
                    , ({{ odds ~ group.parts | join(' + ' ~ odds) }}) / ({{ odds ~ groups | join(' + ' ~ odds) }})
                    {% if strays %}
                        * {{ onomast.number(1 - strays) }}
                        + {{ onomast.number(strays) }} * (onomast_national_{{ group.parts | join(' + onomast_national_') }})
                    {% endif %}
                    as onomast_p_{{ name }}_{{ group.slug }}
                {% endfor %}
            {% endfor %}
        from odds
    )
{% endmacro %}

{# log(count / total). A zero counts as vanishingly small, so that zeros that clash still give an answer. #}
{% macro log_share(count, total) -%}
    (case when {{ count }} > 0 then ln({{ count }}) else -1000 end - ln(case when {{ total }} > 0 then {{ total }} else 1 end))
{%- endmacro %}
