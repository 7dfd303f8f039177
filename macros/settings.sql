{# The var onomast_<name>. Defaults live here, as a user's model cannot see our dbt_project.yml. #}
{% macro setting(name, default=none) %}
    {% set defaults = {
        'pack': 'us',
        'ignore': [],
        'python_models': project_name == 'onomast' and target.type == 'duckdb',
        'outcomes': [],
        'controls': [],
        'features': [],
        'compare': [],
        'labels': 'self-reported',
        'label_map': {},
        'split_rule': 'bayes',
        'bin_width': 0.2,
        'min_cell': 11,
        'benchmarks': [],
        'display_groups': {},
        'provenance': {},
        'roc_thresholds': [],
    } %}
    {% if not var.has_var('onomast_relation') %}
        {# The columns of the generated records, which serve until a relation is named. #}
        {% do defaults.update({'dataset': 'dataset', 'race': 'race', 'ethnicity': 'ethnicity', 'outcomes': ['evicted']}) %}
    {% endif %}
    {{ return(var('onomast_' ~ name, defaults.get(name, default))) }}
{% endmacro %}

{% macro name_roles() %}
    {{ return(['first_name', 'middle_name', 'last_name', 'full_name']) }}
{% endmacro %}

{% macro place_roles() %}
    {{ return(['block', 'block_group', 'tract', 'zip', 'county', 'state', 'place']) }}
{% endmacro %}

{# A relation's columns; none while dbt parses. #}
{% macro column_names(relation) %}
    {{ return(run_query('select * from ' ~ relation ~ ' as header where 1 = 0').column_names | list if execute else []) }}
{% endmacro %}

{# Role -> column: those named or, if none is, the relation's columns that bear a role's name. #}
{% macro find_roles(relation, named) %}
    {% set known = onomast.name_roles() + onomast.place_roles() %}
    {% set roles = {} %}
    {% for role, column in named.items() if column %}
        {% if role not in known %}
            {{ exceptions.raise_compiler_error(role ~ ' is not a role. Use ' ~ known | join(', ')) }}
        {% endif %}
        {% do roles.update({role: column}) %}
    {% endfor %}
    {% if not roles %}
        {% for column in onomast.column_names(relation) if column not in onomast.setting('ignore') %}
            {% do roles.update({column | lower: column} if column | lower in known else {}) %}
        {% endfor %}
    {% endif %}
    {{ return(roles) }}
{% endmacro %}
