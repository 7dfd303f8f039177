{#
    A study and a user's question take the same steps, each of which is a macro. In a study a step
    is a model, and in a question it is a CTE of the same name.
#}

{# The question that the calling model is asking, or none in a study. #}
{% macro question() %}{{ return(model.get('onomast_question') if model is mapping else none) }}{% endmacro %}

{# A dictionary that lasts for one invocation. The graph may outlast it, where a program keeps dbt's manifest. #}
{% macro run_memory() %}{{ return(graph.setdefault('onomast_' ~ invocation_id, {}) if execute else {}) }}{% endmacro %}

{# Where to keep what was found out about the records. #}
{% macro study_memory() %}{{ return(onomast.question() or onomast.run_memory()) }}{% endmacro %}

{# The relation of an earlier step. `alone` asks for one that a query of its own can read. #}
{% macro step(name, alone=false) %}
    {% set question = onomast.question() %}
    {% if not question %}{{ return(ref('onomast', name)) }}{% endif %}
    {{ return('(' ~ onomast.after_steps('select * from ' ~ name) ~ ')' if alone else name) }}
{% endmacro %}

{# A query that may read the question's steps so far. #}
{% macro after_steps(query) %}
    {% set ctes = onomast.question().ctes %}
    {{ 'with ' ~ ctes | join(', ') if ctes }}
    select * from ({{ query }}) as answer
{% endmacro %}

{# Adds a step to the question. One that `is_stored` is worth computing only once, and holds no names. #}
{% macro add_step(name, query, is_stored=true) %}
    {% set question = onomast.question() %}
    {% set body = onomast.stored_step(name ~ '_' ~ question.number, query, onomast.after_steps(query)) if is_stored else query %}
    {% set is_view = name in ['int_records__labelled', 'int_records__tilted', 'int_people__counted'] %}
    {% do question.ctes.append(name ~ ' as ' ~ (onomast.not_materialized() if is_view else '') ~ ' (' ~ body ~ ')') %}
{% endmacro %}
