{#
    The records as `combined` reads them. base_<g> is the probability that it starts from, given_<g>
    the same without the surname, place_<g> without any name, and known_<g> given the labels.
#}
{% macro prepared_records() %}
    {% set groups, method = onomast.groups(), onomast.base_method() %}
    {% set modelled = {'fbisg': 'fbisg', 'learned': 'learned', 'raked': 'learned'}.get(method) %}
    {% set tables = {} %}
    {% for name in ['fbisg', 'learned'] if onomast.setting('python_models') %}
        {% do tables.update({name: ref('onomast', 'int_probabilities__' ~ name)}) %}
    {% endfor %}
    {% set base = 'coalesce(modelled.p_#, records.p_full_#)' if modelled else 'records.p_' ~ method ~ '_#' %}
    {% set without = base ~ ' * (records.p_%s_# + 1e-20) / (records.p_%s_# + 1e-20)' %}
    {% set given, place = {
        'surname': ('1', '1'),
        'geography': (base, base),
        'bisg': ('records.p_geography_#', 'records.p_geography_#'),
        'fbisg': ('records.p_geography_#', 'records.p_geography_#'),
        'bifsg': (without % ('geography', 'bisg'), 'records.p_geography_#'),
    }.get(method, (without % ('after_place', 'after_last'), without % ('after_place', 'full'))) %}
    {% set columns = onomast.analysed_columns() %}

    with scored as {{ onomast.not_materialized() }} (
        select
            records.dataset,
            records.record_id,
            records.record_position,
            records.place_id,
            records.weight,
            records.cluster,
            records.case_id,
            records.is_business,
            records.group_label,
            records.race_label,
            records.is_hispanic,
            records.is_training,
            {% for g in groups %}
                records.p_geography_{{ g }},
                {{ base | replace('#', g) }} as base_{{ g }},
                {{ given | replace('#', g) }} + {{ onomast.number(1e-30) }} as odds_given_{{ g }},
                {{ place | replace('#', g) }} + {{ onomast.number(1e-30) }} as odds_place_{{ g }},
            {% endfor %}
            {% for column in onomast.study_columns('outcomes') %}
                coalesce({{ column.alias }}s.number, {{ column.alias }}s.code) as {{ column.alias }}_value,
            {% endfor %}
            {% for variable in onomast.variables() %}
                cast(coalesce({{ variable.sql }}, 0) as {{ onomast.type_double() }}) as z_{{ loop.index }},
            {% endfor %}
            {{ "coalesce(modelled.method, 'full')" if modelled else onomast.literal(method) }} as method,
            {{ "coalesce(stratums.level, '(blank)')" if onomast.listed('by') else onomast.literal('') }} as stratum,
            coalesce(records.place_id, '') as area,
            not records.is_business and records.weight > 0 as is_counted
        from {{ onomast.step('int_records__labelled') }} as records
        {{ onomast.join_values('records', columns + [{'alias': 'stratum'}] * (1 if onomast.listed('by') else 0)) }}
        {% if modelled %}
            left join (select * from {{ tables[modelled] }} where method = '{{ method }}') as modelled
                on records.dataset = modelled.dataset and records.record_id = modelled.record_id
        {% endif %}
        {{ onomast.fence() }}
    )

    select
        {% for stage in ['given', 'place'] %}
            {% for g in groups %}
                odds_{{ stage }}_{{ g }} / ({{ onomast.each('odds_' ~ stage ~ '_#', groups) | join(' + ') }}) as {{ stage }}_{{ g }},
            {% endfor %}
        {% endfor %}
        *
    from ({{ onomast.split_records('scored', 'base_', onomast.study_forms(), (onomast.setting('split_rule') == 'simple') | lower) }}) as known
{% endmacro %}

{# Each of the probabilities <prefix><g> times its factor_<g>, and rescaled, as a select list of p_<g>. #}
{% macro tilted(prefix) %}
    {% set terms = onomast.each(prefix ~ '# * factor_#', onomast.groups()) %}
    {% for g in onomast.groups() %}
        {{ terms[loop.index0] }} / ({{ terms | join(' + ') }}) as p_{{ g }}{{ ',' if not loop.last }}
    {% endfor %}
{% endmacro %}

{% macro tilt_factor(log_odds) -%}
    exp(least(greatest({{ log_odds }}, -30), 30))
{%- endmacro %}

{# The prepared records with p_<g>, given everything. Every recommended figure is a sum over these. #}
{% macro tilted_records() %}
    {% set groups, numbers = onomast.groups(), onomast.variable_numbers() %}

    with coefficients as (
        select
            {% for g in groups %}
                {% for j in [0] + numbers %}
                    sum(case when j = {{ j }} then slope_{{ g }} {{ 'else -centre * slope_' ~ g if j == 0 }} end) as theta_{{ j }}_{{ g }},
                {% endfor %}
            {% endfor %}
            dataset,
            stratum
        from {{ onomast.step('int_fit__tilts') }}
        group by dataset, stratum
    )

    select *, {{ onomast.tilted('known_') }}
    from (
        select
            {% for g in groups %}
                {% set terms = ['coefficients.theta_0_' ~ g] + onomast.each('coefficients.theta_#_' ~ g ~ ' * records.z_#', numbers) %}
                {{ onomast.tilt_factor('coalesce(case when not records.is_business then ' ~ terms | join(' + ') ~ ' end, 0)') }} as factor_{{ g }},
            {% endfor %}
            records.*
        from {{ onomast.step('int_records__prepared') }} as records
        left join coefficients on records.dataset = coefficients.dataset and records.stratum = coefficients.stratum
        {{ onomast.fence() }}
    ) as factored
{% endmacro %}
