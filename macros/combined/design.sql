{#
    The constants of `combined`. docs/methods.md says what each stands for. An effect is in log odds
    for one standard deviation of a variable, and a shift is in log odds.
#}
{% macro priors() %}
    {{ return({
        'effects': [1.0, 0.2, 4.0],
        'place_pooling': 10,
        'sharpest': 10000,
        'surname_share': 0.3,
        'surname_cap': 0.1,
        'well_marked': 0.15,
        'names_bias': 0.1,
        'names_spread': 0.12,
        'shift': 0.3,
        'shift_damping': 0.3,
        'local_shift_damping': 0.03,
        'shift_bias': 0.35,
        'shift_spread': 0.4,
        'unseen_effect': 0.03,
        'unseen_shift': 0.08,
        'partial_bias': 0.3,
        'stratum_effect': 0.3,
        'stratum_shift': 1.0,
        'dataset_spread': 0.08,
        'unlikeness': 70,
        'fewest_records': 100,
        'fewest_labels': 10,
    }) }}
{% endmacro %}

{# The method that `combined` starts from. Without features, the labels correct `full` in SQL. #}
{% macro base_method() %}
    {{ return(onomast.named_method() or ('learned' if onomast.listed('features') else 'full')) }}
{% endmacro %}

{#
    The variables z_1, z_2 and so on that stand for the outcomes and controls: each one's SQL over
    `join_values`, its column's alias, and its `family`. Names are trusted alike within a family.
    With controls there is only one, so that a gap that they explain stays explained.
#}
{% macro variables() %}
    {% set values, records = onomast.step('int_values__read', true), onomast.step('stg_onomast__records', true) %}
    {% set memory = onomast.study_memory() %}
    {% if not execute or not onomast.analysed_columns() %}{{ return([]) }}{% endif %}
    {% if 'onomast_variables' in memory %}{{ return(memory.onomast_variables) }}{% endif %}

    {% set query %}
        select column_id, max(code), count(distinct number), sum(n_records) < (select count(*) from {{ records }} as records)
        from {{ values }} as readings
        group by column_id
    {% endset %}
    {% set facts, variables = {}, [] %}
    {% for row in run_query(query).rows %}{% do facts.update({row[0]: row[1:]}) %}{% endfor %}
    {% for column in onomast.analysed_columns() %}
        {% set n_levels, n_numbers, has_blanks = facts[column.alias] %}
        {% set terms = onomast.each('case when @.code = # then 1 else 0 end', range(2, (n_levels or 0) | int + 1))
            + ['@.standard', '1.7 * @.centred_rank', '6 * @.centred_rank * @.centred_rank'][:[n_numbers | int - 1, 0] | max]
            + ['case when @.raw_value is null then 1 else 0 end'] * (1 if has_blanks else 0) %}
        {% for term in terms %}
            {% do variables.append({
                'sql': term | replace('@', column.alias ~ 's'),
                'alias': column.alias,
                'family': 'all' if onomast.listed('controls') else column.alias,
                'n_levels': (n_levels or 0) | int,
            }) %}
        {% endfor %}
    {% endfor %}
    {% set limit = [200, 1500 // onomast.groups() | length - 1] | min %}
    {% if variables | length > limit %}
        {{ onomast.refuse(
            'The outcomes and controls have ' ~ variables | length ~ ' levels in all, and the limit is ' ~ limit
            ~ '. Group their values, or name fewer.'
        ) }}
    {% endif %}
    {% do memory.update({'onomast_variables': variables}) %}
    {{ return(variables) }}
{% endmacro %}

{# The positions of the variables whose column's alias starts with `prefix`. #}
{% macro variable_numbers(prefix='') %}
    {% set numbers = [] %}
    {% for variable in onomast.variables() %}
        {% do numbers.append(loop.index) if variable.alias.startswith(prefix) %}
    {% endfor %}
    {{ return(numbers) }}
{% endmacro %}

{# What place, given names and surname each tell, as SQL over `records`: p - a, g - a and a. #}
{% macro evidence_steps() %}
    {% set groups = onomast.groups() %}
    {{ return(
        onomast.each('(records.base_# - records.place_#)', groups)
        + onomast.each('(records.given_# - records.place_#)', groups)
        + onomast.each('records.place_#', groups)
    ) }}
{% endmacro %}

{# Joined to rows with a stratum, this counts each in its own scope, and in the whole dataset's, which is ''. #}
{% macro join_scopes() -%}
    cross join {{ onomast.integers(0, 1 if onomast.listed('by') else 0) }} as scopes
{%- endmacro %}

{% macro scope(stratum) -%}
    case when scopes.n = 0 then '' else {{ stratum }} end
{%- endmacro %}

{# The columns that tie records together, so that they are not independent. #}
{% macro clusterings() %}
    {% set roles = [] %}
    {% for role in ['cluster', 'case_id'] if onomast.setting(role) %}{% do roles.append(role) %}{% endfor %}
    {{ return(roles) }}
{% endmacro %}

{# A record's cluster in the clustering that `clusterings.n` counts to. With a blank, it stands alone. #}
{% macro unit_of(records) -%}
    coalesce(
        'c' || {{ onomast.pick('clusterings.n', onomast.each(records ~ '.#', onomast.clusterings())) }},
        'r' || cast({{ records }}.record_id as {{ dbt.type_string() }})
    )
{%- endmacro %}
