{#
    The var onomast_<name> or, within a question, its argument. A user's model cannot see our
    dbt_project.yml, so defaults come from `spec`.
#}
{% macro setting(name, default=none) %}
    {% set question = onomast.question() %}
    {% if question and (name in question.settings or name not in ['pack', 'min_cell']) %}
        {{ return(question.settings.get(name) if question.settings.get(name) is not none else onomast.spec().defaults.get(name, default)) }}
    {% endif %}
    {% set given = var('onomast_' ~ name, none) %}
    {% if given is not none %}{{ return(given) }}{% endif %}
    {# Until a relation is named, the study is of generated records with these columns. #}
    {% set demo = {'dataset': 'dataset', 'race': 'race', 'ethnicity': 'ethnicity', 'outcomes': ['evicted']} %}
    {% if name in demo and not var.has_var('onomast_relation') and not var.has_var('onomast_' ~ name) %}{{ return(demo[name]) }}{% endif %}
    {% if name == 'python_models' %}{{ return(project_name == 'onomast' and target.type == 'duckdb') }}{% endif %}
    {{ return(onomast.spec().defaults.get(name, default)) }}
{% endmacro %}

{% macro name_roles() %}{{ return(onomast.spec().name_roles) }}{% endmacro %}
{% macro place_roles() %}{{ return(onomast.spec().place_roles) }}{% endmacro %}
{% macro label_roles() %}{{ return(onomast.spec().label_roles) }}{% endmacro %}

{# Role -> column, for the names and places that the vars name. #}
{% macro named_roles() %}
    {% set named = {} %}
    {% for role in onomast.name_roles() + onomast.place_roles() if onomast.setting(role) %}
        {% do named.update({role: onomast.setting(role)}) %}
    {% endfor %}
    {{ return(named) }}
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
