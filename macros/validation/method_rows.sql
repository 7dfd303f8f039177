{# Our methods that a study may rest on, simplest first. BIRDiE's probabilities hold only for
   the outcome that they were fitted on, and raking is asked for, so neither competes. #}
{% macro competing_methods() %}
    {{ return(['surname', 'geography', 'bisg', 'bifsg', 'fbisg', 'full', 'learned']) }}
{% endmacro %}

{# One row per record and method: dataset, record_id, method, p_<group>, and the `carried` columns
   of int_records__labelled. `labelled` keeps records with has_label, and `among`, a relation of
   (dataset, method), keeps those pairs. Each branch filters itself, so unwanted ones cost nothing. #}
{% macro method_rows(carried=[], labelled=false, among=none) %}
    {% set groups = onomast.groups() %}
    {% set records = ref('onomast', 'int_records__labelled') %}
    {% set branches = [] %}
    {% for method in onomast.methods() %}
        {% do branches.append({'method': onomast.literal(method), 'prefix': 'r.p_' ~ method ~ '_'}) %}
    {% endfor %}
    {% for tool in onomast.compared_tools() %}
        {% do branches.append({'method': onomast.literal(tool.name), 'prefix': 'r.' ~ tool.alias ~ '_', 'has_gaps': true}) %}
    {% endfor %}
    {% for name in ['fbisg', 'birdie', 'learned'] if onomast.setting('python_models') %}
        {% do branches.append({'method': 'm.method', 'prefix': 'm.p_', 'model': ref('onomast', 'int_probabilities__' ~ name)}) %}
    {% endfor %}

    {% for branch in branches %}
        {% set keys = 'm' if branch.model else 'r' %}
        select
            {{ keys }}.dataset,
            {{ keys }}.record_id,
            {{ branch.method }} as method
            {%- for g in groups %}, {{ branch.prefix }}{{ g }} as p_{{ g }}{% endfor %}
            {%- for column in carried %}, r.{{ column }}{% endfor %}
        {% if branch.model %}
            from {{ branch.model }} as m
            {% if carried or labelled %}
                inner join {{ records }} as r on m.dataset = r.dataset and m.record_id = r.record_id
            {% endif %}
        {% else %}
            from {{ records }} as r
        {% endif %}
        {% if among %}
            inner join {{ among }} as a on {{ keys }}.dataset = a.dataset and {{ branch.method }} = a.method
        {% endif %}
        where {{ 'r.has_label' if labelled else '1 = 1' }}
            {% if branch.has_gaps %}and {{ branch.prefix }}{{ groups | first }} is not null{% endif %}
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}

{# One labelled record's log loss. The floor keeps a single zero from making the mean infinite. #}
{% macro log_loss() -%}
    -ln(greatest(
        {{ onomast.of_group('group_label', 'p_') }},
        1e-4
    ))
{%- endmacro %}

{# A record's likeliest group. Of equal largest probabilities, it is the pack's first. #}
{% macro predicted_group() -%}
    case
        {% for g in onomast.groups() %}
            when p_{{ g }} >= greatest(p_{{ onomast.groups() | join(', p_') }}) - 1e-12 then '{{ g }}'
        {% endfor %}
    end
{%- endmacro %}

{# A query for the log loss, accuracy and share error of records with group_label, weight and p_<group>. #}
{% macro plain_scores(judged) %}
    select
        sum(weight * {{ onomast.log_loss() }}) / sum(weight) as log_loss,
        sum(case when {{ onomast.predicted_group() }} = group_label then weight else 0 end) / sum(weight) as accuracy,
        (
            0 {% for g in onomast.groups() %} + abs(sum(weight * (p_{{ g }} - case when group_label = '{{ g }}' then 1 else 0 end))){% endfor %}
        ) / sum(weight) / 2 as share_error
    from {{ judged }}
{% endmacro %}

{# Whether a method is another tool's. #}
{% macro is_compared(method) -%}
    {%- set tools = onomast.compared_tools() | map(attribute='name') | list -%}
    {{ method ~ ' in (' ~ onomast.literals(tools) ~ ')' if tools else 'false' }}
{%- endmacro %}
