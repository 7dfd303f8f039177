{# Steps that our materializations share. #}

{# Puts a finished table in the place of the model's last one. #}
{% macro swap_in(built) %}
    {% do drop_relation_if_exists(load_cached_relation(this)) %}
    {% do adapter.cache_added(built) %}
    {% do adapter.rename_relation(built, this.incorporate(type='table')) %}
{% endmacro %}

{% macro finish_table() %}
    {% set table = this.incorporate(type='table') %}
    {% do apply_grants(table, config.get('grants'), should_revoke=true) %}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmacro %}
