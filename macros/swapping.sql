{# Ends a materialization by putting a finished table in the place of the model's last one. #}
{% macro swap_in(built) %}
    {% set table = this.incorporate(type='table') %}
    {% do drop_relation_if_exists(load_cached_relation(this)) %}
    {% do adapter.cache_added(built) %}
    {% do adapter.rename_relation(built, table) %}
    {% do apply_grants(table, config.get('grants'), should_revoke=false) %}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmacro %}

{# A table whose last version can be read until the new one is whole. #}
{% materialization onomast_swapped, default %}
    {% set built = make_intermediate_relation(this).incorporate(type='table') %}
    {% do drop_relation_if_exists(load_cached_relation(built)) %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main') %}{{ create_table_as(false, built, sql) }}{% endcall %}
    {% set result = onomast.swap_in(built) %}
    {{ run_hooks(post_hooks) }}
    {{ return(result) }}
{% endmaterialization %}
