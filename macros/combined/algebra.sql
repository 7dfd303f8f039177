{# Small linear algebra on long tables. #}

{# A relation of the integers from `low` to `high`, as the column n. #}
{% macro integers(low, high) -%}
    (select {{ onomast.each_integer(low, [low, high] | max) }} as n)
{%- endmacro %}

{# Of the `values`, the one whose position from `start` is `index`; null past their end. #}
{% macro pick(index, values, start=1) -%}
    {%- if values -%}
        case {{ index }} {% for value in values %}when {{ loop.index0 + start }} then {{ value }} {% endfor %}end
    {%- else -%}
        cast(null as {{ onomast.type_double() }})
    {%- endif -%}
{%- endmacro %}

{# The `template` once for each of `items`, with the item in place of every #. #}
{% macro each(template, items) %}
    {% set texts = [] %}
    {% for item in items %}{% do texts.append(template | replace('#', item)) %}{% endfor %}
    {{ return(texts) }}
{% endmacro %}

{# Select lists, each of which reads the one before. `filter` applies to the first's rows. #}
{% macro nested(source, layers, filter='true') %}
    {% for layer in layers | reverse %}select {{ layer }} from {{ '(' if not loop.last }}{% endfor %}
    {{ source }} as layer_0 where {{ filter }}
    {% for _ in layers[1:] %}) as layer_{{ loop.index }}{% endfor %}
{% endmacro %}

{#
    A query for the entries of matrices: the `keys` of `source`, then system, i, j and entry. Each
    row gives each of `entries`, which are SQL for those four, unless the entry is null.
#}
{% macro matrix_entries(source, keys, entries) %}
    select * from (
        select
            {% for key in keys %}given.{{ key }}, {% endfor %}
            {% for name in ['system', 'i', 'j', 'entry'] %}
                {{ onomast.pick('kinds.n', entries | map(attribute=loop.index0) | list) }} as {{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ source }} as given
        cross join {{ onomast.integers(1, entries | length) }} as kinds
    ) as stacked
    where entry is not null
{% endmacro %}

{#
    Gaussian elimination of many bordered matrices [[A, B], [C, 0]] at once, which gives C A^-1 B.
    A is positive semi-definite, and has the indices 1 to at most `size`. The borders have negative
    ones, which the result makes positive. Only the zeros that `matrices` lists are filled in.
    A pivot under `tolerance` marks a redundant variable, which is left out.
#}
{% macro eliminate(matrices, keys, size, tolerance='1e-9') %}
    {% set system = (keys + ['system']) | join(', ') %}
    {% set fetched %}
        *,
        max(case when i = step + 1 and j = step + 1 then entry end) over (partition by {{ system }}) as corner,
        max(case when i = step + 1 then entry end) over (partition by {{ system }}, j) as above,
        max(case when j = step + 1 then entry end) over (partition by {{ system }}, i) as beside
    {% endset %}
    {# Postgres raises where a product underflows. #}
    {% set reduced %}
        {{ system }}, i, j,
        entry - case when corner > {{ tolerance }} and abs(above) > 1e-99 and abs(beside) > 1e-99 then above * beside / corner else 0 end as entry,
        step + 1 as step
    {% endset %}
    {% set start = 'select ' ~ system ~ ', i, j, entry, 0 as step from ' ~ matrices %}
    select {{ system }}, -i as i, -j as j, -entry as entry
    from ({{ onomast.iterate(start, [fetched, reduced], size, 'i <> step and j <> step') }}) as eliminated
    where i < 0 and j < 0
{% endmacro %}
