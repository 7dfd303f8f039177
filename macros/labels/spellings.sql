{# A label without its case, spaces and punctuation. A number loses only a trailing ".0". #}
{% macro label_key(text) -%}
    case
        when {{ onomast.matches(text, '^ *-?[0-9]+([.][0-9]+)? *$') }}
            then {{ onomast.substitute('trim(' ~ text ~ ')', '[.]0+$') }}
        else {{ onomast.substitute(onomast.lower(text), "[\t\n\r \u00a0_,/().'’?*:;#<>–—-]") }}
    end
{%- endmacro %}

{# The group that holds people of several races, or '' if the pack has none. #}
{% macro multiracial_group() %}
    {% for group in onomast.output_groups() if onomast.pack().get('multiracial') in group.parts %}
        {{ return(group.slug) }}
    {% endfor %}
    {{ return('') }}
{% endmacro %}

{# Rows of text as a relation. #}
{% macro text_rows(columns, rows) -%}
    (
        select
            {%- for column in columns %}
            cast({{ column }} as {{ dbt.type_string() }}) as {{ column }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (
            values
            {%- for row in rows or [[none] * columns | length] %}
            ({% for cell in row %}{{ 'null' if cell is none else onomast.literal(cell) }}{{ ', ' if not loop.last }}{% endfor %}){{ ',' if not loop.last }}
            {%- endfor %}
        ) as text_rows ({{ columns | join(', ') }})
        {{ 'where 1 = 0' if not rows }}
    )
{%- endmacro %}
