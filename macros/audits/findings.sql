{#
    What counts against publishing a group's figures, worst first, over the columns of `verdicts`.
    No text gives a count of a group's people, as it may be a suppressed cell.
#}
{% macro findings() %}
    {% set limits = onomast.thresholds() %}
    {% set labels, group_labels = limits.min_labels | int, limits.min_group_labels | int %}
    {% set people = [group_labels, onomast.setting('min_cell') | int] | max %}
    {% set is_sized = 'n_expected >= ' ~ people ~ ' and ' %}
    {% set measured = is_sized ~ 'has_coverage and n_labels >= ' ~ people ~ ' and ' %}
    {% set is_borrowed = 'coalesce(voucher != dataset, true)' %}
    {% set is_unmatched = 'not is_recorded and (name_match_rate < ' ~ limits.min_name_match ~ ' or place_match_rate < ' ~ limits.min_place_match ~ ')' %}
    {% set findings = [
        {
            'withhold': 'n_expected < ' ~ people,
            'text': "'This dataset has fewer than " ~ people ~ " people of this group.'",
        },
        {
            'withhold': is_sized ~ 'share_margin > 0.7',
            'caution': is_sized ~ 'share_margin > 0.15',
            'text': "'Imputing leaves the size of this group uncertain by ' || " ~ onomast.percent('least(share_margin, 9)') ~ " || '.'",
        },
        {
            'withhold': is_sized ~ 'outcome_margin > 0.5',
            'caution': is_sized ~ 'outcome_margin > 0.15',
            'text': "'Imputing leaves an outcome of this group uncertain by ' || " ~ onomast.percent('least(outcome_margin, 9)')
                ~ " || ' of its standard deviation.'",
        },
        {
            'caution': 'n_all_labels = 0',
            'text': "'No record is fully labelled, so nothing tests the estimates here.' || advice",
        },
        {
            'caution': 'n_all_labels > 0 and n_all_labels < ' ~ labels,
            'text': "'The study has fewer than " ~ labels ~ " labelled records.' || advice",
        },
        {
            'caution': 'n_all_labels >= ' ~ [labels, 1] | max ~ ' and n_labels < ' ~ [people, 1] | max,
            'text': "'Fewer than " ~ [people, 1] | max ~ " labelled records are of this group.' || advice",
        },
        {
            'caution': measured ~ 'n_labels < 100',
            'text': "'Fewer than 100 labelled records are of this group, so its figures are rough.'",
        },
        {
            'withhold': measured ~ 'is_much_imputed and distance > 0.4 and voucher = dataset',
            'caution': measured ~ 'not is_recorded and distance > case when ' ~ is_borrowed ~ ' then 0.05 else 0.15 end',
            'text': "'The labelled records differ from the unlabelled ones in names or places (by ' || "
                ~ onomast.percent('distance') ~ " || '), so what they show may not carry over.'",
        },
        {
            'withhold': is_unmatched ~ ' and (not has_coverage or ' ~ is_borrowed ~ ')',
            'caution': is_unmatched,
            'text': "'Too few names or places of this dataset were found in the pack.'",
        },
    ] %}
    {{ return(findings) }}
{% endmacro %}

{# A share as text, in whole per cent. #}
{% macro percent(share) -%}
    cast(cast(round(100 * {{ share }}) as bigint) as {{ dbt.type_string() }}) || '%'
{%- endmacro %}
