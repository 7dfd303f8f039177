{{ config(enabled=onomast.setting('engine', false)) }}

{#
    The command and the API run these queries over a view named `records`, without starting dbt.
    They take the first that covers their roles: leaving roles out saves planning time.
#}
{% set names = ['last_name', 'first_name', 'middle_name', 'full_name'] %}
{% set places = onomast.engine_places() | last %}
{% set variants = [] %}
{% for place_roles in onomast.engine_places() %}
    {% for n_names in [2, 3, 4] %}
        {% do variants.append(('full', names[:n_names] + place_roles, false)) %}
    {% endfor %}
{% endfor %}
{% for method in onomast.methods() %}
    {% for n_names in [3, 4] %}
        {% do variants.append((method, names[:n_names] + places, true)) %}
    {% endfor %}
{% endfor %}

{# One is enough to tell dbt the refs, as it parses. #}
{% for method, roles, has_steps in (variants if execute else variants[-1:]) %}
    {% set ctes = onomast.score('records', dict(zip(roles, roles)), [method], has_steps, onomast.engine_reading()) %}
    select
        '{{ method }}' as method,
        '{{ roles | join(" ") }}' as roles,
        {{ has_steps }} as has_steps,
        {{ loop.index }} as preference,
        {{ onomast.stored(ctes) }} as ctes,
        {{ onomast.literal(tojson(onomast.added_columns(method, false))) }} as added_columns,
        {{ onomast.literal(tojson(onomast.added_columns(method, true))) }} as explained_columns,
        {{ onomast.literal(onomast.evidence_columns()) }} as evidence_columns
    {{ 'union all' if not loop.last }}
{% endfor %}
