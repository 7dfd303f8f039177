{% set named = onomast.named_method() %}

with labels as (
    select * from {{ ref('int_labels__read') }}
),

compared as (
    select * from {{ ref('int_methods__compared') }}
),

datasets as (
    select distinct dataset from labels
),

-- Few labels cannot tell methods apart, which is no reason to give up the evidence that `full`
-- uses. Under 30, even a large gap may be chance, since its standard error is a guess.
beaten as (
    select dataset from compared
    where method = 'full' and not is_within_noise and n >= 30
),

winners as (
    select compared.*
    from compared
    inner join beaten on compared.dataset = beaten.dataset
    where compared.is_simplest
)

select
    datasets.dataset,
    {% if named %}
        {{ onomast.literal(named) }} as method
    {% else %}
        coalesce(winners.method, 'full') as method
    {% endif %}
from datasets
left join winners on datasets.dataset = winners.dataset
