{# Race and Hispanic ethnicity as two questions. Names are taken to say nothing of race among Hispanics. #}

{# The groups that are races; none if the pack has no ethnicity. #}
{% macro races() %}
    {% set ethnicity = onomast.pack().get('ethnicity') %}
    {{ return(onomast.groups() | reject('eq', ethnicity) | list if ethnicity else []) }}
{% endmacro %}

{# A query of the `rows` with census_<race>, which is Pr(race | Hispanic) in each one's place. #}
{% macro with_census_races(rows) %}
    {% set shares = onomast.lookup('ref_hispanic_races') %}
    select
        {% for race in onomast.races() %}
            coalesce(places.census_{{ race }}, nation.census_{{ race }}) as census_{{ race }},
        {% endfor %}
        placed.*
    from {{ rows }} as placed
    left join {{ shares }} as places on placed.place_id = places.place_id
    cross join (select * from {{ shares }} as shares where place_id = 'nation:all') as nation
{% endmacro %}

{# The forms that Python learned, if it did. The tilt of `combined` takes the place of others_tilt. #}
{% macro study_forms() %}
    {% set number = onomast.type_double() %}
    {% set columns = {'dataset': dbt.type_string(), 'race': dbt.type_string(), 'hispanic_tilt': number, 'unmarked': number} %}
    (select {{ columns | join(', ') }}, 1 as others_tilt from {{ onomast.python_result('int_forms__learned', columns) }} as learned)
{% endmacro %}

{#
    A query of the `rows` with known_<g>, which is <prefix><g> given race_label and is_hispanic, and
    form_<race>, which is Pr(race | Hispanic). `forms` is as int_forms__learned; a dataset that it
    lacks follows the census. `is_simple` is SQL for whether the split rule is `simple`.
#}
{% macro split_records(rows, prefix, forms, is_simple) %}
    {% set ethnicity, races = onomast.pack().get('ethnicity'), onomast.races() %}
    {% set placed = onomast.with_census_races(rows) %}
    {% if not ethnicity %}
        select
            {% for g in onomast.groups() %}
                case when race_label is null then {{ prefix ~ g }} when race_label = '{{ g }}' then 1 else 0 end as known_{{ g }},
            {% endfor %}
            *
        from {{ rows }}
    {% else %}
        {% set marked = onomast.each('records.census_# * coalesce(forms.hispanic_tilt_#, 1)', races) %}
        {% set others = onomast.each('(records.' ~ prefix ~ '# + 1e-100) * coalesce(forms.others_tilt_#, 1)', races) %}
        {% set rest = '(' ~ onomast.each(prefix ~ '#', races) | join(' + ') ~ ')' %}
        {% set formed %}(
            select
                {% for race in races %}
                    {{ marked[loop.index0] }} / ({{ marked | join(' + ') }}) as form_{{ race }},
                {% endfor %}
                case records.race_label {% for race in races %}
                    when '{{ race }}' then {{ others[loop.index0] }}
                {% endfor %} end / ({{ others | join(' + ') }}) as race_chance,
                coalesce(forms.unmarked, 1) as unmarked,
                records.*
            from ({{ placed }}) as records
            left join (
                select
                    {% for race in races %}
                        {% for name in ['hispanic_tilt', 'others_tilt'] %}
                            max(case when race = '{{ race }}' then {{ name }} end) as {{ name }}_{{ race }},
                        {% endfor %}
                    {% endfor %}
                    max(unmarked) as unmarked,
                    dataset
                from {{ forms }} as forms
                group by dataset
            ) as forms on records.dataset = forms.dataset
            {{ onomast.fence() }}
        ){% endset %}
        {% set as_hispanic %}
            {{ prefix ~ ethnicity }} * unmarked * case race_label {% for race in races %}when '{{ race }}' then form_{{ race }} {% endfor %}end
        {% endset %}
        {% set ethnicities %}
            *,
            case
                when is_hispanic then 1
                when not is_hispanic then 0
                when race_label is null or {{ is_simple }} then {{ prefix ~ ethnicity }}
                else {{ as_hispanic }} / ({{ as_hispanic }} + {{ rest }} * race_chance)
            end as known_{{ ethnicity }}
        {% endset %}
        {% set known %}
            {% for race in races %}
                case
                    when race_label is null and is_hispanic is null then {{ prefix ~ race }}
                    when race_label is null
                        then (1 - known_{{ ethnicity }}) * ({{ prefix ~ race }} + 1e-100) / ({{ rest }} + {{ races | length }}e-100)
                    when race_label = '{{ race }}' then 1 - known_{{ ethnicity }}
                    else 0
                end as known_{{ race }},
            {% endfor %}
            *
        {% endset %}
        {{ onomast.nested(formed, [ethnicities, known]) }}
    {% endif %}
{% endmacro %}

{# Pr(race), Hispanic or not, from the probabilities <prefix><g> of a row of split_records. #}
{% macro race_probability(race, prefix) -%}
    case
        when race_label is null then least({{ prefix ~ race }} + form_{{ race }} * {{ prefix ~ onomast.pack().ethnicity }}, 1)
        when race_label = '{{ race }}' then 1
        else 0
    end
{%- endmacro %}
