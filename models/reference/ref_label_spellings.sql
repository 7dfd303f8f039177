{# `question` is what a spelling answers: race, ethnicity or any. Without an ethnicity, every group is a race. #}
{% set pack = onomast.pack() %}
{% set ethnicity = pack.get('ethnicity') %}
{% set rows = [] %}
{% for group in onomast.output_groups() %}
    {% set words = [] %}
    {% for part in [group] + pack.groups | selectattr('slug', 'in', group.parts) | list %}
        {% do words.extend([part.slug, part.name] + part.get('labels', [])) %}
    {% endfor %}
    {% for word in words | unique %}
        {% do rows.append([word, 'hispanic', none] if group.slug == ethnicity else [word, 'race', group.slug]) %}
    {% endfor %}
{% endfor %}
{% for word in ['yes', 'y', 'true', 't', '1'] if ethnicity %}{% do rows.append([word, 'yes', none]) %}{% endfor %}
{% for word in ['no', 'n', 'false', 'f', '0', 'nl', 'not', 'non'] if ethnicity %}
    {% do rows.append([word, 'no', none]) %}
{% endfor %}
{% for word in pack.get('missing_labels', []) + [
    '', 'u', 'un', 'unk', 'unkn', 'unknown', 'not known', 'unknown race', 'unknown ethnicity', 'other/unknown',
    'unknown/other', 'other or unknown', 'unknown or other', 'unknown/not reported', 'unknown or not reported',
    'na', 'nan', 'null', 'none', 'missing', 'blank', 'no data', 'unavailable', 'not available', 'not applicable',
    'unspecified', 'not specified', 'undesignated', 'undetermined', 'unable to determine', 'undisclosed',
    'not disclosed', 'unreported', 'not reported', 'not recorded', 'not stated', 'not given', 'not provided',
    'information not provided', 'not collected', 'not asked', 'not answered', 'no answer', 'no response',
    'refused', 'refused to answer', 'declined', 'declined to answer', 'decline to answer', 'declined to state',
    'decline to state', 'prefer not to say', 'prefer not to answer', "don't know", 'do not know', 'redacted',
] %}
    {% do rows.append([word, 'missing', none]) %}
{% endfor %}

with words as (
    select distinct
        {{ onomast.label_key('word') }} as label_key,
        kind,
        race_label
    from {{ onomast.text_rows(['word', 'kind', 'race_label'], rows) }} as listed
),

origins as (
    select
        label_key,
        true as is_hispanic
    from words
    where kind = 'hispanic'
    union all
    select
        negations.word || words.label_key as label_key,
        false as is_hispanic
    from words
    cross join {{ onomast.text_rows(['word'], [['n'], ['non'], ['not'], ['notof']]) }} as negations
    where words.kind = 'hispanic'
),

-- Both answers in one cell, as in "White, not Hispanic". Single letters would join by chance.
couples as (
    select
        races.label_key as race_key,
        origins.label_key as origin_key,
        races.race_label,
        origins.is_hispanic
    from words as races
    cross join origins
    where
        races.kind = 'race' and length(races.label_key) > 3
        and (length(origins.label_key) > 3 or origins.label_key = 'nh')
),

spellings as (
    select
        label_key,
        race_label,
        case kind when 'yes' then true when 'no' then false end as is_hispanic,
        case
            when kind in ('yes', 'no') then 'ethnicity'
            when kind = 'race' then '{{ "race" if ethnicity else "any" }}'
            else 'any'
        end as question,
        case kind when 'missing' then 2 else 1 end as precedence
    from words
    where kind <> 'hispanic'
    union all
    select
        label_key,
        null as race_label,
        is_hispanic,
        'any' as question,
        3 as precedence
    from origins
    union all
    select
        race_key || origin_key as label_key,
        race_label,
        is_hispanic,
        'any' as question,
        4 as precedence
    from couples
    union all
    select
        origin_key || race_key as label_key,
        race_label,
        is_hispanic,
        'any' as question,
        4 as precedence
    from couples
)

select
    *,
    case
        when is_hispanic then '{{ ethnicity }}'
        when race_label is not null then race_label
        when not is_hispanic then 'not_{{ ethnicity }}'
        else 'unknown'
    end as target,
    precedence < 4 and length(label_key) > 4 as is_suggested
from spellings
