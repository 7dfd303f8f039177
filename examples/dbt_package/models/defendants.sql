select
    filing_id,
    given_name,
    surname,
    home_zip,
    race,
    ethnicity,
    evicted
from {{ ref('filings') }}
