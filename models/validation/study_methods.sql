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
    select
        compared.dataset,
        compared.method,
        row_number() over (partition by compared.dataset order by compared.complexity) as preference
    from compared
    inner join beaten on compared.dataset = beaten.dataset
    where compared.is_within_noise and compared.complexity is not null
)

select
    datasets.dataset,
    {% if named %}
        {{ onomast.literal(named) }} as method
    {% else %}
        coalesce(winners.method, 'full') as method
    {% endif %}
from datasets
left join winners on datasets.dataset = winners.dataset and winners.preference = 1
