{# Stops the build if a column of `readings` cannot be used. Messages give counts, never values. #}
{% macro refuse_unusable_columns(readings) %}
    {% set outcomes = onomast.study_columns('outcomes') %}
    {% set names = outcomes | map(attribute='name') | list %}
    {% set controls = onomast.study_columns('controls') %}
    {% for name in controls | map(attribute='name') | list + onomast.listed('by') if name in names %}
        {{ onomast.refuse('Column "' ~ name ~ '" is an outcome, so it cannot also be a control or the --by column. Name it once.') }}
    {% endfor %}
    {% for name in names if names.count(name) > 1 %}
        {{ onomast.refuse('The outcome "' ~ name ~ '" is given twice. Name it once.') }}
    {% endfor %}
    {% do onomast.named_reference() %}
    {% if execute and outcomes %}
        {% set facts = {} %}
        {% set query %}
            select
                column_id,
                max(column_type) as column_type,
                count(distinct level) + count(distinct number) as n_values,
                sum(case when level is null and number is null then n_records else 0 end) as n_unread
            from {{ readings }} as readings
            group by column_id
        {% endset %}
        {% for row in run_query(query).rows %}
            {% do facts.update({row[0]: {'type': row[1], 'n_values': row[2] | int, 'n_unread': row[3] | int}}) %}
        {% endfor %}
        {% for column in onomast.analysed_columns() %}
            {% do onomast.refuse_unusable_column(readings, column, facts.get(column.alias), column in outcomes) %}
        {% endfor %}
        {% if facts.get('stratum', {}).get('n_values', 0) > 300 %}
            {{ onomast.refuse('--by column "' ~ onomast.listed('by') | join('" by "') ~ '" has ' ~ facts.stratum.n_values ~ ' values, and the limit is 300. Group them into bands.') }}
        {% endif %}
    {% endif %}
{% endmacro %}

{% macro refuse_unusable_column(readings, column, facts, is_outcome) %}
    {% set kind = 'outcome' if is_outcome else 'control' %}
    {% set subject = kind | capitalize ~ ' "' ~ column.name ~ '"' %}
    {% set flag = '--' ~ kind ~ ' "' ~ column.name ~ ':' %}
    {% set limit = 30 if is_outcome else 100 %}
    {% if not facts %}
        {{ onomast.refuse(subject ~ ' is blank in every record. Check the export, or name another column.') }}
    {% elif facts.type == 'code' %}
        {{ onomast.refuse(subject ~ ' holds only ' ~ facts.n_values ~ ' different whole numbers, which may be codes. Give its type: ' ~ flag ~ 'category" for codes, or ' ~ flag ~ 'number" for counts or amounts.') }}
    {% elif facts.type == 'doubtful' %}
        {{ onomast.refuse(subject ~ ' has numbers such as 1.200 beside whole ones, so the point may part thousands. Save them without it, or use ' ~ flag ~ 'number" if it marks decimals.') }}
    {% elif facts.type == 'identifier' %}
        {{ onomast.refuse(subject ~ ' looks like an identifier: ' ~ facts.n_values ~ ' whole numbers that hardly repeat or run without a gap. Name another column, or use ' ~ flag ~ 'number" if they are amounts.') }}
    {% elif facts.n_unread %}
        {% set wanted = 'a number' if facts.type == 'number' else 'yes or no' %}
        {{ onomast.refuse(subject ~ ' is not ' ~ wanted ~ ' in ' ~ facts.n_unread ~ ' of its records' ~ onomast.unread_datasets(readings, column.alias) ~ '. Correct or blank those cells, or use ' ~ flag ~ 'category".') }}
    {% elif is_outcome and facts.n_values < 2 %}
        {{ onomast.refuse(subject ~ ' is constant, so no group can differ in it. If a blank means no, fill the blanks in; otherwise name another column.') }}
    {% elif facts.type == 'category' and facts.n_values > limit %}
        {{ onomast.refuse(subject ~ ' has ' ~ facts.n_values ~ ' different values, like an identifier or free text, and the limit is ' ~ limit ~ ' categories. Group them, or name another column.') }}
    {% endif %}
{% endmacro %}

{# Which datasets hold values of a column that could not be read, as the end of a sentence. #}
{% macro unread_datasets(readings, alias) %}
    {% set query %}
        select distinct records.dataset
        from {{ onomast.step('stg_onomast__records', true) }} as records
        inner join {{ readings }} as readings on records.{{ alias }} = readings.raw_value
        where readings.column_id = '{{ alias }}' and readings.level is null and readings.number is null
    {% endset %}
    {{ return(' (in ' ~ run_query(query).rows | map('first') | sort | join(', ') ~ ')') }}
{% endmacro %}

{# The slug of the group that the user named for comparison, in any of its spellings, or none. #}
{% macro named_reference() %}
    {% set named = onomast.setting('reference') %}
    {# Read even while dbt parses, so that it knows to wait for the pack's seed. #}
    {% set groups = onomast.output_groups() %}
    {% if named and execute %}
        {% for group in groups if named | string | trim | lower in [group.slug, group.name | lower] %}
            {{ return(group.slug) }}
        {% endfor %}
        {{ onomast.refuse('The reference "' ~ named ~ '" is not a group of the pack. Use one of ' ~ onomast.groups() | join(', ') ~ '.') }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}
