{# The user's benchmarks, given as name -> slug -> count or share, as rows of name, slug and share. #}
{% macro benchmark_rows() %}
    {% set given = onomast.setting('benchmarks') or {} %}
    {% set groups = onomast.groups() %}
    {% set rows = [] %}
    {% for name in given if execute %}
        {% set counts = given[name] if given is mapping and given[name] is mapping else {} %}
        {% set numbers = counts.values() | select('number') | select('ge', 0) | list %}
        {% if counts | sort != groups | sort or numbers | length < groups | length or not numbers | sum %}
            {{ onomast.refuse('Benchmark "' ~ name ~ '" must map each of ' ~ groups | join(', ') ~ ' to a count or share.') }}
        {% endif %}
        {% for g in groups %}
            {% do rows.append([name, g, counts[g] / numbers | sum]) %}
        {% endfor %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}
