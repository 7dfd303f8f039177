{#
    Scores the `records` whose key, names or places (the `given` columns) are new, and takes the
    scores of the rest from the model's last table. `ctes` score the CTE `unscored`, and `scores`
    selects from them. The table is written anew, so deleted records go and `carried` columns are
    always the source's.
#}
{% macro score_changes(records, given, carried, ctes, scores) %}
    {% set scoring_hash = onomast.scoring_hash(ctes ~ scores) %}
    {% set kept = onomast.kept_scores(scoring_hash) %}

    with hashed as {{ onomast.not_materialized() }} (
        select
            *,
            md5(
                {% for column in ['dataset', 'cast(record_id as ' ~ dbt.type_string() ~ ')'] + given %}
                    coalesce(cast(length({{ column }}) as {{ dbt.type_string() }}) || ':' || {{ column }}, '-')
                    {{ '||' if not loop.last }}
                {% endfor %}
            ) as input_hash
        from {{ records }}
    ),

    unscored as {{ onomast.not_materialized() if not kept }} (
        select * from hashed
        {% if kept %}
            where not exists (select 1 from {{ this }} as kept where kept.input_hash = hashed.input_hash)
        {% endif %}
    ),

    {{ ctes }}

    select {{ carried | join(', ') }}, input_hash, {{ onomast.literal(scoring_hash) }} as scoring_hash, {{ scores }}
    from posteriors
    {% if kept %}
        union all
        select hashed.{{ carried | join(', hashed.') }}, kept.{{ kept | join(', kept.') }}
        from {{ this }} as kept
        inner join hashed on kept.input_hash = hashed.input_hash
    {% endif %}
{% endmacro %}

{# Changes with anything but the record that a score depends on: the SQL, the method and the pack's tables. #}
{% macro scoring_hash(sql) %}
    {% set parts = [sql, onomast.setting('method')] %}
    {% for node in model.depends_on.nodes | sort if execute and node.startswith('model.onomast.ref_') %}
        {% set checksum = 'cast(' ~ onomast.checksum('pack') ~ ' as ' ~ dbt.type_string() ~ ')' %}
        {% do parts.append(run_query('select ' ~ checksum ~ ' from ' ~ ref(node.split('.')[2]) ~ ' as pack').rows[0][0]) %}
    {% endfor %}
    {{ return(local_md5(parts | join(' '))[:16]) }}
{% endmacro %}

{# The columns to keep from the model's last table; none if it was scored in another way. #}
{% macro kept_scores(scoring_hash) %}
    {% set columns = onomast.column_names(this) if load_relation(this) and not should_full_refresh() else [] %}
    {% set is_alike = 'scoring_hash' in columns
        and run_query('select scoring_hash from ' ~ this ~ ' limit 1').rows | map('first') | list == [scoring_hash] %}
    {{ return(columns[columns.index('input_hash'):] if is_alike else []) }}
{% endmacro %}
