select
    pack_kind as kind,
    {% for g in onomast.table_groups() %}
        cast(round(100 * n_{{ g }}) as int) as hundredths_{{ g }},
    {% endfor %}
    pack_gram as gram
from ({{ onomast.pack_table('spelling', ['kind', 'gram'], onomast.table_groups()) }}) as weights
