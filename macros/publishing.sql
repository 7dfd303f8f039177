{# What `onomast run` does in a warehouse, besides building the models in its work schema. #}

{% macro in_schema(schema, name=none) %}
    {{ return(api.Relation.create(target.database, schema, name, type='table' if name else none)) }}
{% endmacro %}

{# Makes the work schema, once sure that no table of the user's own would be replaced there or in `schema`. #}
{% macro claim_schemas(schema) %}
    {% set work = onomast.setting('schema') %}
    {% set ours = graph.nodes.values() | map(attribute='name') | list %}
    {% for name, mark in {schema: 'study_settings', work: 'onomast_fingerprint'}.items() %}
        {% set present = adapter.list_relations_without_caching(onomast.in_schema(name)) | map(attribute='identifier') | list
            if adapter.check_schema_exists(target.database, name) else [] %}
        {% for table in present if table in ours and mark not in present %}
            {{ onomast.refuse(name ~ '.' ~ table ~ ' is not part of a study, and would be replaced. Choose another --schema.') }}
        {% endfor %}
    {% endfor %}
    {% do adapter.create_schema(onomast.in_schema(work)) %}
    {% call statement() %}
        create table if not exists {{ onomast.in_schema(work, 'onomast_fingerprint') }} (fingerprint {{ dbt.type_string() }})
    {% endcall %}
    {% do adapter.commit() %}
{% endmacro %}

{# Records which pack, and which release, the reference tables were made from. #}
{% macro set_fingerprint(fingerprint) %}
    {% set table = onomast.in_schema(onomast.setting('schema'), 'onomast_fingerprint') %}
    {% call statement() %}{{ onomast.refill(table, '(select ' ~ onomast.literal(fingerprint) ~ ') as new') }}{% endcall %}
    {% do adapter.commit() %}
{% endmacro %}

{#
    Copies the `tables` from the work schema, and makes the `views` (name -> query) read the copies.
    On an engine with transactions, readers see all of the last study or all of this one.
#}
{% macro publish(schema, tables, views) %}
    {% set home, work = onomast.in_schema(schema), onomast.in_schema(onomast.setting('schema')) %}
    {% do adapter.create_schema(home) %}
    {% set present = {} %}
    {% for relation in adapter.list_relations_without_caching(home) %}
        {% do present.update({relation.identifier: relation}) %}
    {% endfor %}
    {% call statement() %}{{ onomast.session_settings() or 'select 1' }}{% endcall %}

    {% for name in tables %}
        {% set table, built, old = onomast.in_schema(schema, name), ref('onomast', name), present.get(name) %}
        {% set is_alike = old and old.is_table and onomast.column_types(old) == onomast.column_types(built) %}
        {% do drop_relation(old) if old and not is_alike %}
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
