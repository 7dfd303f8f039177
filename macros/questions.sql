{#
    The recommended rows of `disparities` for any relation, with no study.

        {{ onomast.disparities(ref('applications'), outcome='denied', by='product', last_name='surname', zip='home_zip') }}
#}
{% macro disparities(relation, outcome=none, control=none, by=none, reference=none) %}
    {% set settings = dict({'outcomes': outcome, 'controls': control, 'by': by, 'reference': reference}, **kwargs) %}
    {% if not settings.outcomes %}{{ onomast.refuse("onomast.disparities needs an outcome, as in outcome='denied'.") }}{% endif %}
    {% do onomast.open_question(relation, settings, ['outcomes', 'controls', 'by', 'reference', 'min_cell']) %}
    {% do onomast.add_step('int_disparities__combined', onomast.combined_estimates()) %}
    {{ onomast.close_question(onomast.compared_estimates('select * from int_disparities__combined')) }}
{% endmacro %}

{# The recommended rows of `group_shares`. Name an outcome if labels go missing by it. #}
{% macro group_shares(relation, outcome=none) %}
    {% do onomast.open_question(relation, dict({'outcomes': outcome}, **kwargs), ['outcomes', 'benchmarks']) %}
    {% do onomast.add_step('int_cells__scored', onomast.scored_cells()) %}
    {% do onomast.add_step('int_people__counted', onomast.counted_people(), false) %}
    {% do onomast.add_step('int_shares__tallied', onomast.tallied_shares()) %}
    {{ onomast.close_question(onomast.benchmarked_shares()) }}
{% endmacro %}

{# Takes a study's steps as far as int_records__tilted, with its guards. `own` are the options that only this question has. #}
{% macro open_question(relation, settings, own) %}
    {% set allowed = onomast.spec().roles + ['dataset', 'method', 'split_rule', 'label_map', 'assume', 'ignore'] + own %}
    {% for name in settings if name not in allowed %}
        {{ onomast.refuse('There is no argument ' ~ name ~ '. Use ' ~ allowed | join(', ') ~ '.') }}
    {% endfor %}
    {% do run_query(onomast.session_settings()) if execute and onomast.session_settings() %}
    {% set number = model.get('onomast_questions', 0) + 1 %}
    {% do model.update({
        'onomast_questions': number,
        'onomast_question': {'settings': dict(settings, relation=relation, python_models=false), 'ctes': [], 'number': number},
    }) %}

    {% do onomast.add_step('stg_onomast__records', onomast.staged_records(), false) %}
    {% set records = onomast.step('stg_onomast__records', true) %}
    {% do [onomast.refuse_names(records), onomast.refuse_bad_records(records)] %}
    {% set reading, method = onomast.study_reading(records), onomast.base_method() %}
    {% set carried = onomast.column_names(records) | reject('in', onomast.name_roles() + onomast.place_roles()) | list %}

    {% do onomast.add_step('int_labels__read', onomast.read_dataset_labels()) %}
    {% do onomast.refuse_unread_labels(onomast.step('int_labels__read', true)) %}
    {% do onomast.add_step('int_values__read', onomast.read_values()) %}
    {% do [onomast.refuse_unusable_columns(onomast.step('int_values__read', true)), onomast.variables()] %}

    {% set methods = (['geography'] + ['bisg'] * (method == 'bifsg') + [method]) | unique | list %}
    {% set scored %}
        with {{ onomast.score('stg_onomast__records', reading.roles, methods, true, reading) }}
        select {{ carried | join(', ') }}, {{ onomast.score_columns(methods) }} from posteriors
    {% endset %}
    {% do onomast.add_step('int_records__scored', scored) %}
    {% do onomast.add_step('int_records__labelled', onomast.labelled_records(), false) %}
    {% do onomast.add_step('int_records__prepared', onomast.prepared_records()) %}
    {% do onomast.add_step('int_fit__cells', onomast.fit_cells()) %}
    {% do onomast.add_step('int_fit__sums', onomast.fit_sums()) %}
    {% do onomast.add_step('int_fit__solutions', onomast.fit_solutions()) %}
    {% do onomast.add_step('int_fit__shifts', onomast.fit_shifts()) %}
    {% do onomast.add_step('int_fit__beliefs', onomast.fit_beliefs()) %}
    {% do onomast.add_step('int_fit__tilts', onomast.fit_tilts()) %}
    {% do onomast.add_step('int_records__tilted', onomast.tilted_records(), false) %}
{% endmacro %}

{% macro close_question(query) %}
    {{ onomast.after_steps('select * from (' ~ query ~ ') as estimates where is_recommended') }}
    {% do model.pop('onomast_question') %}
{% endmacro %}
