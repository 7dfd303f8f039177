{{ config(enabled=onomast.setting('engine', false)) }}

{# The command and the API inspect a table, and read and apply its labels, with these, without starting dbt. #}
{% set assumed = onomast.engine_reading().assumed %}
{% set common_first_names %}
    select name_key from ref_names where kind = 'first' qualify n_people > 2e-6 * sum(n_people) over ()
{% endset %}
{% set completed %}
    select
        record_id
        {% for g in onomast.groups() %}, known_{{ g }} as p_{{ g }}{% endfor %}
        {% for race in onomast.races() %}, {{ onomast.race_probability(race, 'known_') }} as p_race_{{ race }}{% endfor %}
    from ({{ onomast.split_records('refined', 'p_', 'forms', "getvariable('split_rule') = 'simple'") }})
    order by record_id
{% endset %}
{% set queries = [
    ('census_races', [], onomast.with_census_races('refined')),
    ('completed', [], completed),
    ('common_first_names', [], common_first_names),
    ('label_readings', [], onomast.read_labels('label_answers', 'label_map', 'label_headers')),
    ('label_problems', [], onomast.label_problems('label_readings')),
    ('column_profiles', [], onomast.judged_columns('sampled_cells')),
    ('scores', [], onomast.plain_scores('judged')),
] %}
{% for kind in ['key', 'weight', 'probability'] %}
    {% do queries.append((kind ~ '_problems', [], onomast.cell_problems('checked_cells', kind))) %}
{% endfor %}
{% for roles in onomast.engine_places() %}
    {% do queries.append(('place_findings', roles, onomast.place_findings('records', dict(zip(roles, roles)), assumed))) %}
{% endfor %}

{% for name, roles, query in queries %}
    select
        '{{ name }}' as query_name,
        '{{ roles | join(" ") }}' as roles,
        {{ loop.index }} as preference,
        {{ onomast.stored(query) }} as query_text
    {{ 'union all' if not loop.last }}
{% endfor %}
