{# The user's columns under our names. #}
{% macro staged_records() %}
    {% set relation = onomast.setting('relation') or onomast.seed_rows('onomast_demo_records') %}
    {% set text = dbt.type_string() %}
    {% set roles = onomast.find_roles(relation, onomast.named_roles()) %}
    {% if execute %}
        {% do [onomast.study_settings(), onomast.refuse_idle_options()] %}
        {% do [onomast.refuse_leaks(), onomast.refuse_missing_columns(relation)] %}
    {% endif %}

    {% set extras, strata = {}, [] %}
    {% for header in onomast.listed('by') %}
        {% do extras.update({'by_' ~ loop.index: header}) %}
        {% do strata.append('coalesce(' ~ onomast.trimmed(header) ~ ", '(blank)')") %}
    {% endfor %}
    {% for role in onomast.label_roles() + ['case_id', 'cluster', 'rake_place'] %}
        {% do extras.update({role: onomast.setting(role)}) %}
    {% endfor %}
    {% for kind in ['outcomes', 'controls', 'features'] %}
        {% for column in onomast.study_columns(kind) %}
            {% do extras.update({column.alias: column.name}) %}
        {% endfor %}
    {% endfor %}
    {% set dataset = onomast.setting('dataset') %}
    {% set key = onomast.setting('key') %}
    {% set numbered = onomast.setting('record_id') or key %}
    {% set counted = onomast.row_position(dataset and onomast.identifier(dataset)) %}
    {% set position = onomast.ordered(relation, numbered) if numbered else counted %}

    select
        {% if dataset %}
            coalesce(cast({{ onomast.identifier(dataset) }} as {{ text }}), '') as dataset,
        {% else %}
            {{ onomast.literal(onomast.setting('dataset_name', 'records')) }} as dataset,
        {% endif %}
        {{ onomast.identifier(key) if key else position }} as record_id,
        {{ position }} as record_position,
        {% for role, column in roles.items() %}
            cast({{ onomast.identifier(column) }} as {{ text }}) as {{ role }},
        {% endfor %}
        {% for alias, column in extras.items() %}
            {{ onomast.trimmed(column) }} as {{ alias }},
        {% endfor %}
        {{ strata | join(" || ' / ' || ") or onomast.trimmed(none) }} as stratum,
        {% for tool in onomast.compared_tools() %}
            {% set cells = [] %}
            {% for g in onomast.groups() %}
                {% do cells.append(onomast.to_number(onomast.identifier(tool.prefix ~ g))) %}
            {% endfor %}
            -- Rescaled, since tools round their figures or give percentages.
            {% for g in onomast.groups() %}
                {{ cells[loop.index0] }} / nullif({{ cells | join(' + ') }}, 0) as {{ tool.alias }}_{{ g }},
            {% endfor %}
        {% endfor %}
        {% set weight = onomast.setting('weight') %}
        {{ onomast.to_number(onomast.identifier(weight)) if weight else onomast.number(1) }} as weight
    from {{ relation }} as records
{% endmacro %}

{% macro trimmed(header) -%}
    nullif(trim(cast({{ onomast.identifier(header) if header else 'null' }} as {{ dbt.type_string() }})), '')
{%- endmacro %}
