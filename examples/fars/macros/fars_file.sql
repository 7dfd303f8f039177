{#
    Every year's copy of one FARS file as a subquery, with `crash_year` and `columns` as integers.
    Years differ in their columns and in the case of their file names, so a column that a year
    lacks is null. The Person file has no year of its own, so the folder's name gives it.
#}
{% macro fars_file(name, columns, required=true) %}
    {% set folder = var('fars_folder') | string | replace("'", "''") %}
    {% set listing %}
        select file from glob('{{ folder }}/**') where lower(parse_filename(file)) = '{{ name }}.csv'
    {% endset %}
    {% set paths = run_query(listing).columns[0].values() if execute else [] %}
    {% if execute and required and not paths %}
        {{ exceptions.raise_compiler_error('No ' ~ name ~ '.csv is under ' ~ folder ~ '. Set the var fars_folder.') }}
    {% endif %}
    (
        select
            cast(crash_year as integer) as crash_year
            {%- for column in columns %}, cast(trim({{ column }}) as integer) as {{ column }}{% endfor %}
        from (
            select '' as crash_year{% for column in columns %}, '' as {{ column }}{% endfor %} where false
            {% for path in paths %}
                {% set years = modules.re.findall('(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])', path) %}
                {% if not years %}
                    {{ exceptions.raise_compiler_error(path ~ ' has no year. Put it in a folder named after its year.') }}
                {% endif %}
                union all by name
                select '{{ years[-1] }}' as crash_year, columns('(?i)^({{ columns | join('|') }})$')
                from {{ csv_as_text(path) }}
            {% endfor %}
        )
    )
{% endmacro %}

{#
    Text columns of some years are not UTF-8. DuckDB checks only the columns that it reads, unless
    it has to detect the layout, so the header is read apart. No row is ever skipped.
#}
{% macro csv_as_text(path) %}
    {% set file = "'" ~ path | replace("'", "''") ~ "', header = true, delim = ',', quote = '\"'" %}
    {% set header = run_query('from read_csv(' ~ file ~ ', ignore_errors = true) limit 0') %}
    read_csv({{ file }}, escape = '"', auto_detect = false, columns = {
        {%- for name in header.column_names %}'{{ name | replace("'", "''") }}': 'varchar', {% endfor -%}
    })
{% endmacro %}
