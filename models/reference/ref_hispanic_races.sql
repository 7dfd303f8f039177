{% set races = ['white', 'black', 'asian', 'aian', 'other'] %}

select
    {% for race in races %}
        n_{{ race }},
    {% endfor %}
    pack_level || ':' || pack_code as place_id
from ({{ onomast.pack_table('hispanic_races', ['level', 'code'], races) }}) as counts
