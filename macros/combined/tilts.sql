{#
    The tilt of each stratum: slope_<g> for each variable j, which is measured from its `centre`.
    It is the least change to the probabilities, in log odds, that makes the corrections of
    `fit_beliefs`, and is found by conjugate gradients. A slight penalty keeps it finite where a
    correction is out of reach, such as one to a rate below 0.
#}
{% macro fit_tilts() %}
    {% set groups, numbers = onomast.groups(), [0] + onomast.variable_numbers() %}
    {% set frozen = onomast.frozen_variables() %}
    {% set free = numbers | reject('in', frozen) | list %}
    {% set is_free = 'in (' ~ free | join(', ') ~ ')' %}
    {% set penalty, n_steps = onomast.number(0.003), 7 %}
    {% set of_scope, of_variable = 'over (partition by dataset, stratum)', 'over (partition by dataset, stratum, j)' %}
    {% set of_kind = 'over (partition by dataset, stratum, kind)' %}
    {% set fixed = ['dataset', 'stratum', 'kind', 'j', 'part', 'z', 'dual'] %}
    {% for name in ['base', 'goal', 'dual_goal', 'doubt', 'freedom'] %}{% do fixed.extend(onomast.each(name ~ '_#', groups)) %}{% endfor %}

    with kinds as ({{ onomast.record_kinds() }}),

    goals as (
        select
            dataset,
            stratum,
            j,
            {% for g in groups %}
                {% for name, value in {'goal': 'correction', 'doubt': 'doubt', 'freedom': 'case when is_hub then 0 else 1 / doubt end'}.items() %}
                    max(case when k = {{ groups.index(g) + 1 }} then {{ value }} end) as {{ name }}_{{ g }},
                {% endfor %}
            {% endfor %}
            count(*) as n_groups
        from {{ onomast.step('int_fit__beliefs') }}
        group by dataset, stratum, j
    ),

    -- The inverse of the variables' products, and each group's doubt, make the steps nearly Newton's.
    inverses as (
        select
            solutions.dataset,
            solutions.stratum,
            solutions.i - 1 as j,
            {% for j in free %}sum(case when goals.j = {{ j }} then solutions.entry else 0 end) as inverse_{{ j }}, {% endfor %}
            {% for g in groups %}
                sum(case when goals.j {{ is_free }} then solutions.entry * goals.goal_{{ g }} end) as dual_goal_{{ g }},
                sum(solutions.entry * goals.goal_{{ g }} * goals.freedom_{{ g }}) as first_slope_{{ g }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ onomast.step('int_fit__solutions') }} as solutions
        inner join goals on solutions.dataset = goals.dataset and solutions.stratum = goals.stratum and solutions.j = goals.j + 1
        where solutions.system = 'inverse'
        group by solutions.dataset, solutions.stratum, solutions.i
    ),

    {% if frozen %}offsets as (
        select
            {% for g in groups %}
                {% for j in frozen %}sum(case when j = {{ j }} then first_slope_{{ g }} else 0 end) as slope_{{ j }}_{{ g }}, {% endfor %}
            {% endfor %}
            dataset,
            stratum
        from inverses
        group by dataset, stratum
    ),{% endif %}

    terms as (
        select
            kinds.dataset,
            kinds.stratum,
            kinds.kind,
            inverses.j,
            kinds.part,
            {% for g in groups %}
                kinds.base_{{ g }}, goals.goal_{{ g }}, inverses.dual_goal_{{ g }}, goals.doubt_{{ g }}, goals.freedom_{{ g }},
                {{ onomast.each('offsets.slope_#_' ~ g ~ ' * kinds.z_#', frozen) | join(' + ') or onomast.number(0) }} as shift_{{ g }},
            {% endfor %}
            {{ onomast.pick('inverses.j', onomast.each('kinds.z_#', numbers), 0) }} as z,
            {{ onomast.each('inverses.inverse_# * kinds.z_#', free) | join(' + ') }} as dual
        from kinds
        {% if frozen %}inner join offsets on kinds.dataset = offsets.dataset and kinds.stratum = offsets.stratum{% endif %}
        inner join inverses on kinds.dataset = inverses.dataset and kinds.stratum = inverses.stratum and inverses.j {{ is_free }}
        inner join goals on inverses.dataset = goals.dataset and inverses.stratum = goals.stratum and inverses.j = goals.j
    ),

    {% set start %}
        select
            {{ fixed | join(', ') }},
            {% for g in groups %}shift_{{ g }}, {% endfor %}
            {% for name in ['slope', 'heading', 'last'] %}
                {% for g in groups %}{{ onomast.number(0) }} as {{ name }}_{{ g }}, {% endfor %}
            {% endfor %}
            {{ onomast.number(1) }} as last_size,
            0 as step
        from terms
    {% endset %}
    {% set gradients %}
        *
        {% for g in groups %}
            {% set made = 'part * (p_' ~ g ~ ' - base_' ~ g ~ ' + ' ~ penalty ~ ' * doubt_' ~ g ~ ' * shift_' ~ g ~ ')' %}
            , goal_{{ g }} - sum(z * {{ made }}) {{ of_variable }} as gradient_{{ g }}
            , (dual_goal_{{ g }} - sum(dual * {{ made }}) {{ of_variable }}) * freedom_{{ g }} as ascent_{{ g }}
        {% endfor %}
    {% endset %}
    {# Polak and Ribiere's rule. A stratum's parts sum to one for each variable, so this sums over variables. #}
    {% set sizes %}
        *,
        sum(part * ({{ onomast.each('gradient_# * ascent_#', groups) | join(' + ') }})) {{ of_scope }} as size,
        greatest(sum(part * ({{ onomast.each('gradient_# * (ascent_# - last_#)', groups) | join(' + ') }})) {{ of_scope }}, 0)
        / (abs(last_size) + 1e-14) as momentum
    {% endset %}
    {% set headings %}*{% for g in groups %}, ascent_{{ g }} + momentum * heading_{{ g }} as onward_{{ g }}{% endfor %}{% endset %}
    {% set moves %}*{% for g in groups %}, sum(z * onward_{{ g }}) {{ of_kind }} as move_{{ g }}{% endfor %}{% endset %}
    {% set mean_moves %}*, {{ onomast.each('p_# * move_#', groups) | join(' + ') }} as mean_move{% endset %}
    {# Newton's stride along that line, but never more than 2 in log odds for a typical doubtful record. #}
    {% set strides %}
        *,
        sum(part * ({{ onomast.each('gradient_# * onward_#', groups) | join(' + ') }})) {{ of_scope }} as rise,
        1e-14 + sum(case when j = 0 then part * (
            {{ onomast.each('p_# * power(move_# - mean_move, 2) + ' ~ penalty ~ ' * doubt_# * move_# * move_#', groups) | join(' + ') }}
        ) end) {{ of_scope }} as bend,
        1e-30 + sum(case when j = 0 then part * (
            {{ onomast.each('p_# * power(abs(move_# - mean_move) + 1e-30, 3)', groups) | join(' + ') }}
        ) end) {{ of_scope }} as twist
    {% endset %}
    {% set stepped %}
        {{ fixed | join(', ') }},
        {% for g in groups %}shift_{{ g }} + stride * move_{{ g }} as shift_{{ g }}, {% endfor %}
        {% for g in groups %}slope_{{ g }} + stride * onward_{{ g }} as slope_{{ g }}, {% endfor %}
        {% for g in groups %}onward_{{ g }} as heading_{{ g }}, {% endfor %}
        {% for g in groups %}ascent_{{ g }} as last_{{ g }}, {% endfor %}
        size as last_size,
        step + 1 as step
    {% endset %}
    {% set stride = '*, sign(rise) * least(abs(rise) / bend, 2 * bend / twist) as stride' %}
    {% set layers = onomast.shifting() + [gradients, sizes, headings, moves, mean_moves, strides, stride, stepped] %}

    fitted as ({{ onomast.iterate(start, layers, n_steps) }}),

    centres as (
        select
            cells.dataset,
            cells.stratum,
            positions.n as j,
            {% for name, first in {'centre': '0', 'scale': '1'}.items() %}
                max({{ onomast.pick('positions.n', [onomast.number(first)] + onomast.each('cells.' ~ name ~ '_#', numbers[1:]), 0) }}) as {{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ onomast.step('int_fit__cells') }} as cells
        cross join {{ onomast.integers(0, numbers | length - 1) }} as positions
        group by cells.dataset, cells.stratum, positions.n
    )

    select
        centres.dataset,
        centres.stratum,
        centres.j,
        {% for g in groups %}coalesce(fitted.slope_{{ g }}, inverses.first_slope_{{ g }}, 0) * centres.scale as slope_{{ g }}, {% endfor %}
        centres.centre
    from centres
    left join inverses on centres.dataset = inverses.dataset and centres.stratum = inverses.stratum and centres.j = inverses.j
    left join fitted
        on centres.dataset = fitted.dataset and centres.stratum = fitted.stratum and centres.j = fitted.j and fitted.kind = 1
{% endmacro %}

{#
    The variables that keep the slopes of one linear step, which needs no sample. With many levels,
    fitting them too would take hundreds of kinds of record for each, or else bend the other slopes.
#}
{% macro frozen_variables() %}
    {% set variables, frozen = onomast.variables(), [] %}
    {% for variable in variables if variables | length > 30 %}
        {% do frozen.append(loop.index) if variable.n_levels > 10 and variable.alias.startswith('control') %}
    {% endfor %}
    {{ return(frozen) }}
{% endmacro %}

{#
    A query for the kinds of record that the tilt is fitted on, each with its `part` of its stratum.
    Records of about the same probabilities and the same variables are one kind. Where there are too
    many, kinds are drawn at even steps through their values, and so whatever the order of the rows.
#}
{% macro record_kinds() %}
    {% set groups, numbers = onomast.groups(), onomast.variable_numbers() %}
    {% set bands = onomast.bands() %}
    {% set values = bands + onomast.each('z_#', numbers) %}
    {% set most = [10000 if numbers | length < 3 else 5000, 200 * (numbers | length - onomast.frozen_variables() | length)] | max %}
    {% set of_scope = 'over (partition by dataset, stratum)' %}

    with kinds as (
        select
            dataset,
            stratum,
            {% for j in numbers %}z_{{ j }}, {% endfor %}
            {% for g in groups %}sum(weight * base_{{ g }}) / sum(weight) + 1e-30 as base_{{ g }}, {% endfor %}
            {% for band in bands %}{{ band }} as band_{{ loop.index }}, {% endfor %}
            sum(weight) as weight
        from {{ onomast.centred_records() }} as records
        group by dataset, stratum, {{ values | join(', ') }}
    ),

    -- A kind matters by its size, its doubt and how far out its variables are.
    rated as (
        select
            *,
            case
                when count(*) {{ of_scope }} <= allowed then 1
                else least(allowed * importance / sum(importance) {{ of_scope }}, 1)
            end as chance
        from (
            select
                *,
                weight * (1.1 - {{ onomast.each('base_# * base_#', groups) | join(' - ') }})
                * ({{ (['1'] + onomast.each('z_# * z_#', numbers)) | join(' + ') }}) as importance,
                greatest(300, {{ most }} * sum(weight) {{ of_scope }} / sum(weight) over (partition by dataset)) as allowed
            from kinds
        ) as sized
    )

    {% set order = (onomast.each('band_#', range(1, groups | length + 1)) + onomast.each('z_#', numbers)) | join(', ') %}
    select
        *,
        {{ onomast.number(1) }} as z_0,
        weight / chance / sum(weight / chance) {{ of_scope }} as part,
        row_number() over (partition by dataset, stratum order by reached) as kind
    from (
        select *, 0.37 + sum(chance) over (partition by dataset, stratum order by {{ order }}) as reached from rated
    ) as lined_up
    where reached - floor(reached) < chance
{% endmacro %}
