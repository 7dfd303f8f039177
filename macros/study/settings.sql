{# Every setting of a study, by name. #}
{% macro study_settings() %}
    {% set settings = {} %}
    {% for name in onomast.name_roles() + onomast.place_roles() + onomast.label_roles() + [
        'key', 'case_id', 'cluster', 'weight', 'pack', 'method', 'python_models', 'labels', 'label_map',
        'split_rule', 'bin_width', 'by', 'reference', 'model', 'rake_to', 'benchmarks', 'min_cell',
        'display_groups', 'note', 'min_labels', 'min_group_labels', 'min_group_share', 'min_name_match',
        'min_place_match',
    ] %}
        {% do settings.update({name: onomast.setting(name)}) %}
    {% endfor %}
    {% for name in ['outcomes', 'controls', 'features', 'compare', 'roc_thresholds'] %}
        {% do settings.update({name: onomast.listed(name)}) %}
    {% endfor %}
    {% if settings.labels not in ['self-reported', 'observed'] %}
        {{ onomast.refuse('Labels are self-reported or observed, not "' ~ settings.labels ~ '".') }}
    {% endif %}
    {{ return(settings) }}
{% endmacro %}
