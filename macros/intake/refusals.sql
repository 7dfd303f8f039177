{# The guards on a study's options and columns. They run in staging, where every door meets them. #}

{# Stops the build with a message meant for the user: cause, then cure. #}
{% macro refuse(message) %}
    {{ exceptions.raise_compiler_error('onomast: ' ~ message) }}
{% endmacro %}

{# The user's header for a role. `onomast run` stages its inputs under other ones. #}
{% macro header_of(role) %}
    {{ return(onomast.setting('headers', {}).get(role) or onomast.setting(role)) }}
{% endmacro %}

{# A column that an option names must be in the relation. #}
{% macro refuse_missing_columns(relation) %}
    {% set present = onomast.column_names(relation) | map('lower') | list %}
    {% for column in onomast.shown_columns() if column.flag in ['--outcome', '--control', '--feature', '--by'] and column.name | lower not in present %}
        {% set hint = 'After a colon, the types are ' ~ onomast.spec().types | join(', ') if ':' in column.name else 'Check its spelling' %}
        {{ onomast.refuse(column.flag ~ ' names the column "' ~ column.name ~ '", which the relation lacks. ' ~ hint ~ '.') }}
    {% endfor %}
{% endmacro %}

{# An option that cannot be honoured stops the build. #}
{% macro refuse_idle_options() %}
    {% for name in ['features', 'model', 'rake_to', 'roc_thresholds'] if onomast.setting(name) and not onomast.setting('python_models') %}
        {{ onomast.refuse(
            'onomast_' ~ name ~ ' needs Python models, which are off. Leave it out, use `onomast run --profile` '
            ~ 'or, on DuckDB, set onomast_python_models.'
        ) }}
    {% endfor %}
    {% for name, flag in {'by': '--by', 'controls': '--control', 'reference': '--reference'}.items() %}
        {% if onomast.setting(name) and not onomast.listed('outcomes') %}
            {{ onomast.refuse(flag ~ ' is for the disparities in an outcome. Add --outcome COL, or leave it out.') }}
        {% endif %}
    {% endfor %}
    {% set has_labels = onomast.setting('race') or onomast.setting('ethnicity') or onomast.setting('race_ethnicity') %}
    {% for name, flag in {'features': '--feature', 'label_map': '--label'}.items() %}
        {% if onomast.setting(name) and not has_labels and not (name == 'features' and onomast.setting('model')) %}
            {{ onomast.refuse(flag ~ ' needs labels. Name them with --race-ethnicity, or --race and --ethnicity, or leave it out.') }}
        {% endif %}
    {% endfor %}
{% endmacro %}

{# The columns whose values a study shows or stores: each one's alias in staging, header and option. #}
{% macro shown_columns() %}
    {% set shown = [] %}
    {% for role in onomast.label_roles() + ['key', 'dataset'] if onomast.setting(role) %}
        {% do shown.append({'alias': 'record_id' if role == 'key' else role, 'name': onomast.header_of(role), 'flag': '--' ~ role | replace('_', '-')}) %}
    {% endfor %}
    {% for header in onomast.listed('by') %}
        {% do shown.append({'alias': 'by_' ~ loop.index, 'name': header, 'flag': '--by'}) %}
    {% endfor %}
    {% do shown.append({'alias': 'rake_place', 'name': onomast.setting('rake_place'), 'flag': '--rake-to'}) if onomast.setting('rake_place') %}
    {% for kind in ['outcomes', 'controls', 'features'] %}
        {% for column in onomast.study_columns(kind) %}{% do shown.append(dict(column, flag='--' ~ kind[:-1])) %}{% endfor %}
    {% endfor %}
    {{ return(shown) }}
{% endmacro %}

{# No column may give away a label to a method that is judged on it, or an outcome to `learned`. #}
{% macro refuse_leaks() %}
    {% set labels = ['--race', '--ethnicity', '--race-ethnicity'] %}
    {% for column in onomast.shown_columns() if column.flag not in labels + ['--key', '--dataset'] %}
        {% for other in onomast.shown_columns() if other.name | lower == column.name | lower %}
            {% if other.flag in labels %}
                {{ onomast.refuse('Column "' ~ column.name ~ '" holds labels, which no method may see while it is judged. Give ' ~ column.flag ~ ' another column.') }}
            {% elif other.flag == '--outcome' and column.flag == '--feature' %}
                {{ onomast.refuse('Feature "' ~ column.name ~ '" is an outcome, and would build its own disparity in. Leave it out.') }}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}

{#
    No shown column may be one of names, by its role or by its values. A few judges or officers may
    be strata, but names that hardly repeat are the records' own.
#}
{% macro refuse_names(records) %}
    {% set shown = onomast.shown_columns() | rejectattr('alias', 'eq', 'dataset') | list %}
    {% set names = [] %}
    {% for role in onomast.name_roles() %}{% do names.append((onomast.header_of(role) or role) | lower) %}{% endfor %}
    {% set query %}
        select column_id
        from ({{ onomast.judged_columns(onomast.sampled_cells(records, shown | map(attribute='alias') | list)) }}) as judged
        where holds_names and n_distinct > 0.5 * n_filled
    {% endset %}
    {% set holding = run_query(query).rows | map('first') | list if execute and shown else [] %}
    {% for column in onomast.shown_columns() if execute %}
        {% if column.name | lower in names or column in shown and shown.index(column) in holding %}
            {{ onomast.refuse('Column "' ~ column.name ~ '" holds names, which a study never shows or stores. Give ' ~ column.flag ~ ' another column.') }}
        {% endif %}
    {% endfor %}
{% endmacro %}
