{#
    How far the mix of each dataset's names moves group k's share. With the right shift in the
    places' log odds, names would leave the mean probability where the places had it. Solving for
    that outright is the EM estimate, which mistakes regional fashions in names for groups, so it is damped.
#}
{% macro fit_shifts() %}
    {% set priors, groups = onomast.priors(), onomast.groups() %}
    {% set is_local = onomast.pack().get('sources', []) | selectattr('table', 'defined') | selectattr('table', 'eq', 'scored_roll') | list %}
    {% set damping = onomast.number(priors.local_shift_damping if is_local else priors.shift_damping) %}
    {# Only these start from the place's residents, so only they can be shifted from them. #}
    {% set is_shifted = onomast.base_method() in ['bisg', 'bifsg', 'fbisg', 'full'] %}
    {% set of_dataset = 'over (partition by dataset)' %}

    with sides as (
        select
            records.dataset,
            records.weight,
            {% for g in groups %}case when sides.n = 1 then records.base_{{ g }} else records.place_{{ g }} end as base_{{ g }}, {% endfor %}
            sides.n as has_names
        from {{ onomast.step('int_records__prepared') }} as records
        cross join {{ onomast.integers(0, 1) }} as sides
        where {{ 'records.is_counted' if is_shifted else 'false' }}
    ),

    kinds as (
        select
            dataset,
            has_names,
            {% for g in groups %}sum(weight * base_{{ g }}) / sum(weight) + 1e-30 as base_{{ g }}, {% endfor %}
            sum(weight) / sum(sum(weight)) over (partition by dataset, has_names) as part,
            {{ damping }} + 5 / cast(sum(count(*)) over (partition by dataset, has_names) as {{ onomast.type_double() }}) as damping
        from sides
        group by dataset, has_names, {{ onomast.bands() | join(', ') }}
    ),

    {% set fixed = ['dataset', 'has_names', 'part', 'damping'] + onomast.each('base_#', groups) %}
    {% set start %}select {{ fixed | join(', ') }}, {% for g in groups %}{{ onomast.number(0) }} as shift_{{ g }}, {% endfor %}0 as step from kinds{% endset %}
    {% set stepped %}
        {{ fixed | join(', ') }},
        {% for g in groups %}
            {% set excess %}sum(part * case when has_names = 1 then p_{{ g }} + damping * (base_{{ g }} - p_{{ g }}) else -p_{{ g }} end) {{ of_dataset }}{% endset %}
            {% set doubt %}sum(part * (1 - has_names) * p_{{ g }} * (1 - p_{{ g }})) {{ of_dataset }}{% endset %}
            shift_{{ g }} + least(greatest(0.8 * {{ excess }} / ({{ doubt }} + 1e-6), -1), 1) as shift_{{ g }},
        {% endfor %}
        step + 1 as step
    {% endset %}
    fitted as ({{ onomast.iterate(start, onomast.shifting() + [stepped], 8) }})

    select
        shifted.dataset,
        positions.n as k,
        sum(shifted.part * {{ onomast.pick('positions.n', onomast.each('shifted.p_# - shifted.base_#', groups)) }}) as share_move
    from ({{ onomast.nested('fitted', onomast.shifting(), 'has_names = 1') }}) as shifted
    cross join {{ onomast.integers(1, groups | length) }} as positions
    group by shifted.dataset, positions.n
{% endmacro %}

{# Select lists that add p_<g>, which is base_<g> with shift_<g> added to its log odds. #}
{% macro shifting() %}
    {% set factors %}*{% for g in onomast.groups() %}, {{ onomast.tilt_factor('shift_' ~ g) }} as factor_{{ g }}{% endfor %}{% endset %}
    {{ return([factors, '*, ' ~ onomast.tilted('base_')]) }}
{% endmacro %}

{# Records in the same band of each base_<g> answer a tilt about alike. The offset keeps round figures off the edges. #}
{% macro bands() %}
    {{ return(onomast.each('floor(14 * sqrt(base_#) + 0.37)', onomast.groups())) }}
{% endmacro %}
