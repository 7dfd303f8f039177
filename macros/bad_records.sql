{# Stops the build if the staged records could not give a right result. No message quotes a cell. #}
{% macro refuse_bad_records(records) %}
    {% set key, weight = onomast.setting('key'), onomast.setting('weight') %}
    {% set query %}
        select
            count(*) as n_records,
            count(*) - {{ 'count(distinct nullif(trim(cast(record_id as ' ~ dbt.type_string() ~ ")), ''))" if key else 'count(*)' }} as n_bad_keys,
            count(case when weight >= 0 then null else 1 end) as n_bad_weights,
            max(weight) as largest_weight
        from {{ records }}
        group by dataset
    {% endset %}
    {% if execute %}
        {% set datasets = run_query(query).rows %}
        {% set n_bad_keys = datasets | sum(attribute='n_bad_keys') %}
        {% set n_bad_weights = datasets | sum(attribute='n_bad_weights') %}
        {% if not datasets %}
            {{ onomast.refuse('The relation has no records. Check that it is the right one.') }}
        {% elif n_bad_keys %}
            {{ onomast.refuse(
                'The key "' ~ key ~ '" is blank or repeated in ' ~ n_bad_keys ~ ' records. Name a column that '
                ~ 'tells all rows apart, or none to number the rows.'
            ) }}
        {% elif n_bad_weights %}
            {{ onomast.refuse(
                'Column "' ~ weight ~ '" has ' ~ n_bad_weights ~ ' cells that are not numbers of zero or more. Mend them.'
            ) }}
        {% elif datasets | rejectattr('largest_weight') | list %}
            {{ onomast.refuse('Every value of "' ~ weight ~ '" is zero. Check that it is the right column.') }}
        {% endif %}
    {% endif %}
{% endmacro %}
