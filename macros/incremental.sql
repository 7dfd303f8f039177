{#
    Scores the `records` that the model's last table lacks, or holds in another form. `ctes` score
    the CTE `unscored`, and `scores` selects from them. The materialization below does the rest.
#}
{% macro score_changes(records, carried, ctes, scores) %}
    {% set scoring_hash = onomast.scoring_hash([ctes, scores, onomast.column_types(records)]) %}
    {% set is_partial = not should_full_refresh() and onomast.last_scoring_hash() == scoring_hash %}
    {{ onomast.partial_mark() if is_partial }}

    with unscored as {{ onomast.not_materialized() if not is_partial }} (
        select * from {{ onomast.hashed(records) }} as given
        {% if is_partial %}
            where not exists (select 1 from {{ this }} as kept where {{ onomast.is_unchanged() }})
        {% endif %}
    ),

    {{ ctes }}

    select {{ carried | join(', ') }}, input_hash, {{ onomast.literal(scoring_hash) }} as scoring_hash, {{ scores }}
    from posteriors
{% endmacro %}

{% macro partial_mark() %}-- Only the records that are new or changed.{% endmacro %}

{% macro hashed(records) -%}
    (select *, {{ onomast.row_hash('staged') }} as input_hash from {{ records }} as staged)
{%- endmacro %}

{% macro is_unchanged() -%}
    kept.dataset = given.dataset and kept.record_id = given.record_id and kept.input_hash = given.input_hash
{%- endmacro %}

{# Changes with the `parts`, the method and the pack's tables: all that a score rests on, but its record. #}
{% macro scoring_hash(parts) %}
    {% for node in model.depends_on.nodes | sort if execute and node.startswith('model.onomast.ref_') %}
        {% set checksum %}
            select cast(sum(cast({{ onomast.row_hash('pack') }} as decimal(38, 0))) as {{ dbt.type_string() }})
            from {{ ref(node.split('.')[2]) }} as pack
        {% endset %}
        {% do parts.append(run_query(checksum).rows[0][0]) %}
    {% endfor %}
    {{ return(local_md5((parts + [onomast.setting('method')]) | join(' '))[:16]) }}
{% endmacro %}

{% macro last_scoring_hash() %}
    {% set is_stored = load_relation(this) and 'scoring_hash' in onomast.column_names(this) %}
    {{ return(run_query('select scoring_hash from ' ~ this ~ ' limit 1').rows | map('first') | join if is_stored else none) }}
{% endmacro %}

{# dbt's own incremental models keep deleted records, and cannot decide to rebuild themselves. #}
{% materialization onomast_incremental, default %}
    {% set built = make_intermediate_relation(this).incorporate(type='table') %}
    {% do drop_relation_if_exists(load_cached_relation(built)) %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main') %}{{ create_table_as(false, built, sql) }}{% endcall %}
    {% if onomast.partial_mark() in sql %}
        {% set is_current %}
            exists (select 1 from {{ onomast.hashed(ref('stg_onomast__records')) }} as given where {{ onomast.is_unchanged() }})
        {% endset %}
        {% do onomast.apply_changes(built, is_current) %}
    {% else %}
        {% do onomast.swap_in(built) %}
    {% endif %}
    {{ run_hooks(post_hooks) }}
    {{ return(onomast.finish_table()) }}
{% endmaterialization %}
