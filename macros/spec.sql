{# Written by scripts/write_spec.py, from the package. Do not edit. #}
{% macro spec() %}
    {{ return({
        'defaults': {'pack': 'us', 'ignore': [], 'assume': {}, 'label_map': {}, 'method': None, 'split_rule': 'bayes', 'model': None, 'rake_to': None, 'features': [], 'outcomes': [], 'controls': [], 'by': [], 'reference': None, 'compare': [], 'benchmarks': [], 'labels': 'self-reported', 'bin_width': 0.2, 'roc_thresholds': [], 'min_cell': 11, 'display_groups': {}, 'note': None, 'min_labels': 500, 'min_group_labels': 30, 'min_group_share': 0.01, 'min_name_match': 0.6, 'min_place_match': 0.7},
        'choices': {'method': ['surname', 'geography', 'bisg', 'bifsg', 'full', 'fbisg', 'learned', 'birdie', 'birdie_me'], 'split_rule': ['bayes', 'simple'], 'labels': ['self-reported', 'observed']},
        'ranges': {'bin_width': [0.01, 1], 'roc_thresholds': [0, 1], 'min_cell': [0, 1e+18], 'min_labels': [0, 1e+18], 'min_group_labels': [0, 1e+18], 'min_group_share': [0, 1], 'min_name_match': [0, 1], 'min_place_match': [0, 1]},
        'roles': ['first_name', 'middle_name', 'last_name', 'full_name', 'block', 'block_group', 'tract', 'zip', 'county', 'state', 'place', 'address', 'country', 'race_ethnicity', 'race', 'ethnicity', 'key', 'case_id', 'cluster', 'weight'],
        'name_roles': ['first_name', 'middle_name', 'last_name', 'full_name'],
        'place_roles': ['block', 'block_group', 'tract', 'zip', 'county', 'state', 'place', 'address', 'country'],
        'label_roles': ['race_ethnicity', 'race', 'ethnicity'],
        'types': ['category', 'number', 'yes_no'],
        'blanks': ['', 'na', 'n/a', '#n/a', '<na>', 'nan', 'null', '.', '-'],
        'number_rewrites': [['^[$£€] *-$|^- *€$', '0'], ["(us|nz|au?|ca?)[$]|usd|nzd|aud|cad|eur|gbp|[$£€% \t\xa0\u202f'’]", ''], ['^[(](.+)[)]$', '-$1'], ['^(.+)-$', '-$1'], ['−', '-']],
        'numbers': {'.': '^[-+]?(([0-9]{1,30}|[1-9][0-9]{0,2}([,][0-9]{2,3}){0,8}[,][0-9]{3})([.][0-9]{0,30})?|[.][0-9]{1,30})(e[-+]?[0-9]{1,2})?$', ',': '^[-+]?(([0-9]{1,30}|[1-9][0-9]{0,2}([.][0-9]{2,3}){0,8}[.][0-9]{3})([,][0-9]{0,30})?|[,][0-9]{1,30})(e[-+]?[0-9]{1,2})?$'},
    }) }}
{% endmacro %}
