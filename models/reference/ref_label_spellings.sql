{% set ethnicity = onomast.pack().get('ethnicity') %}

with {{ onomast.label_spellings() }}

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
