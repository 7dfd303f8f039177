{# The pack's manifest as a dictionary. It has no groups while dbt parses. #}
{% macro pack() %}
    {% set folder = onomast.pack_folder() %}
    {% set seed = onomast.pack_seed('manifest') %}
    {% if not folder and target.type != 'duckdb' %}
        {# Makes the calling model wait for the seed. #}
        {% do ref(seed) %}
    {% endif %}
    {% set empty = {'groups': [], 'levels': [], 'rules': {}, 'weights': {}, 'smoothing': {}} %}
    {% if not execute %}
        {{ return(empty) }}
    {% endif %}

    {% set memory = onomast.run_memory() %}
    {% if seed not in memory %}
        {% set query %}
            {% if folder %}
                select content from read_text({{ onomast.file_literal(folder ~ '/pack.json') }})
            {% else %}
                select lines from {{ onomast.seed_rows(seed) }} as manifest
            {% endif %}
        {% endset %}
        {% set found = run_query(query).rows %}
        {% set manifest = fromjson(found[0][0], {}) if found else {} %}
        {% set name, variants = onomast.setting('pack'), manifest.pop('variants', {}) %}
        {% if variants and name != 'us' and name not in variants %}
            {{ onomast.refuse('There is no pack ' ~ name ~ '. Use one of us, ' ~ variants | join(', ') ~ '.') }}
        {% endif %}
        {% do manifest.update(variants.get(name, {})) %}
        {% if manifest.get('format') != 1 %}
            {{ exceptions.raise_compiler_error(
                'onomast_pack is not a pack of format 1. Check it with `onomast pack show`.'
            ) }}
        {% endif %}
        {% for group in manifest.groups + manifest.get('merge', []) %}
            {% if not modules.re.fullmatch('[a-z0-9_]+', group.slug) %}
                {{ exceptions.raise_compiler_error('A slug may hold only a-z, 0-9 and _.') }}
            {% endif %}
        {% endfor %}
        {% do memory.update({seed: dict(empty, **manifest)}) %}
    {% endif %}
    {{ return(memory[seed]) }}
{% endmacro %}

{# The seed that holds a table. The packs that ship are variants of `us`, and share its seeds. #}
{% macro pack_seed(table) %}
    {% set pack = onomast.setting('pack') %}
    {{ return('onomast_' ~ modules.re.sub('^us(4|_census)?(_v[0-9]+)?$', 'us', pack) ~ '_' ~ table) }}
{% endmacro %}

{# The folder that onomast_pack names, or none if it names seeds. #}
{% macro pack_folder() %}
    {% set pack = onomast.setting('pack') %}
    {{ return(none if modules.re.fullmatch('[a-z0-9_]+', pack) else pack) }}
{% endmacro %}

{# The slugs that head the pack's tables. #}
{% macro table_groups() %}
    {{ return(onomast.pack().groups | map(attribute='slug') | list) }}
{% endmacro %}

{# The groups that get a probability, each with the table groups that it is the sum of. #}
{% macro output_groups() %}
    {% set groups = [] %}
    {% for group in onomast.pack().get('merge') or onomast.pack().groups %}
        {% do groups.append(dict({'parts': [group.slug]}, **group)) %}
    {% endfor %}
    {{ return(groups) }}
{% endmacro %}

{% macro groups() %}
    {{ return(onomast.output_groups() | map(attribute='slug') | list) }}
{% endmacro %}

{# One of the pack's cleaning rules, as the alternatives of a pattern; empty if it has none. #}
{% macro rule(name) %}
    {{ return(onomast.pack().rules.get(name, []) | join('|')) }}
{% endmacro %}

{# The region in which a surname means other odds than in the country as a whole, or none. #}
{% macro shared_surnames() %}
    {% set shared = onomast.pack().get('shared_surnames') %}
    {{ return(shared if shared and shared.get('codes') else none) }}
{% endmacro %}

{# Of the columns <prefix><group>, the one for the group that `group_name` holds. #}
{% macro of_group(group_name, prefix) -%}
    case {{ group_name }} {% for g in onomast.groups() %}when '{{ g }}' then {{ prefix ~ g }} {% endfor %}end
{%- endmacro %}
