{# What `onomast run` does in a warehouse, besides building the models in its work schema. #}

{% macro in_schema(schema, name=none) %}
    {{ return(api.Relation.create(target.get('database'), schema, name, type='table' if name else none)) }}
{% endmacro %}

{# Records in the work schema which pack, and which release, its reference tables were made from. #}
{% macro set_fingerprint(fingerprint) %}
    {% set table = onomast.in_schema(onomast.setting('schema'), 'onomast_fingerprint') %}
    {% do adapter.create_schema(table.without_identifier()) %}
    {% call statement() %}create table if not exists {{ table }} (fingerprint {{ dbt.type_string() }}){% endcall %}
    {% call statement() %}{{ onomast.refill(table, '(select ' ~ onomast.literal(fingerprint) ~ ') as given') }}{% endcall %}
    {% do adapter.commit() %}
{% endmacro %}

{#
    Copies the `tables` from the work schema, and makes the `views` (name -> query) read the copies.
    `present` has the type of each relation that is there. On an engine with transactions, readers
    see all of the last study or all of this one.
#}
{% macro publish(schema, tables, views, present) %}
    {% set home, work = onomast.in_schema(schema), onomast.in_schema(onomast.setting('schema')) %}
    {% do adapter.create_schema(home) %}
    {% call statement() %}{{ onomast.session_settings() or 'select 1' }}{% endcall %}

    {% for name in tables %}
        {% set table, built = onomast.in_schema(schema, name), ref('onomast', name) %}
        {% set is_alike = present.get(name) == 'table' and onomast.column_types(table) == onomast.column_types(built) %}
        {% do drop_relation(table.incorporate(type=present[name])) if name in present and not is_alike %}
        {% call statement() %}
            {{ onomast.refill(table, built) if is_alike else 'create table ' ~ table ~ ' as select * from ' ~ built }}
        {% endcall %}
    {% endfor %}

    {% for name, query in views.items() %}
        {% call statement() %}
            create or replace view {{ onomast.in_schema(schema, name) }} as
            {{ query | replace(work.include(database=false) ~ '.', home.include(database=false) ~ '.') }}
        {% endcall %}
    {% endfor %}
    {% do adapter.commit() %}
{% endmacro %}

{% macro column_types(relation) %}
    {% set columns = adapter.get_column_schema_from_query('select * from ' ~ relation ~ ' limit 0') %}
    {{ return(zip(columns | map(attribute='name'), columns | map(attribute='dtype')) | list) }}
{% endmacro %}
