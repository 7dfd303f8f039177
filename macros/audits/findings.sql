{#
    What counts against publishing a group's figures, worst first, over the columns of `verdicts`.
    No text gives a count of a group's people, as it may be a suppressed cell.
#}
{% macro findings() %}
    {% set limits = onomast.thresholds() %}
    {% set labels, group_labels = limits.min_labels | int, limits.min_group_labels | int %}
    {% set people = [group_labels, onomast.setting('min_cell') | int] | max %}
    {# Accuracy is told only where it rests on enough people. #}
    {% set measured = 'has_coverage and n_labels >= ' ~ people ~ ' and ' %}
    {% set findings = [
        {
            'withhold': 'n_all_labels = 0',
            'text': "'No record is fully labelled, so accuracy here is unknown. Label a random sample of " ~ labels ~ " or more.'",
        },
        {
            'withhold': 'n_all_labels > 0 and n_all_labels < ' ~ labels,
            'text': "'The study has fewer than " ~ labels ~ " labelled records.'",
        },
        {
            'withhold': 'n_all_labels > 0 and n_labels < ' ~ [people, 1] | max,
            'text': "'Fewer than " ~ [people, 1] | max ~ " labelled records are of this group.'",
        },
        {
            'withhold': measured ~ 'n_expected < ' ~ people,
            'text': "'This dataset has fewer than " ~ people ~ " people of this group.'",
        },
        {
            'caution': measured ~ 'n_labels < 100',
            'text': "'Fewer than 100 labelled records are of this group, so its figures are rough.'",
        },
        {
            'withhold': measured ~ 'is_much_imputed and distance > 0.4',
            'caution': measured ~ 'not is_recorded and distance > 0.15',
            'text': "'The labelled records differ from the unlabelled ones in names or places (by ' || "
                ~ onomast.percent('distance') ~ " || '), so their accuracy may not carry over.'",
        },
        {
            'withhold': measured ~ 'not is_recorded and abs(share_error) > 0.3',
            'caution': measured ~ 'abs(share_error) > case when is_recorded then 0.3 else 0.1 end',
            'text': "'Imputation ' || case when share_error > 0 then 'overcounts' else 'undercounts' end"
                ~ " || ' this group by ' || " ~ onomast.percent('abs(share_error)') ~ " || '.'",
        },
        {
            'withhold': measured ~ 'not is_recorded and calibration_error > 0.5',
            'caution': measured ~ 'calibration_error > case when is_recorded then 0.5 else 0.2 end',
            'text': "'Its probabilities are miscalibrated, by ' || " ~ onomast.percent('calibration_error')
                ~ " || ' of the size of the group.'",
        },
        {
            'caution': measured ~ 'separation < 0.2',
            'text': "'The evidence barely tells its members from other people.'",
        },
        {
            'caution': 'not is_recorded and (name_match_rate < ' ~ limits.min_name_match
                ~ ' or place_match_rate < ' ~ limits.min_place_match ~ ')',
            'text': "'Too few names or places of this dataset were found in the pack.'",
        },
    ] %}
    {{ return(findings) }}
{% endmacro %}

{# A share as text, in whole per cent. #}
{% macro percent(share) -%}
    cast(cast(round(100 * {{ share }}) as bigint) as {{ dbt.type_string() }}) || '%'
{%- endmacro %}
