name: housing_court
version: "1.0.0"
config-version: 2
profile: housing_court

flags:
  send_anonymous_usage_stats: false

vars:
  # A ref, a source or plain schema.table. onomast only reads it.
  onomast_relation: "{{ ref('defendants') }}"
  onomast_key: filing_id
  onomast_first_name: given_name
  onomast_last_name: surname
  onomast_zip: home_zip
  onomast_race: race
  onomast_ethnicity: ethnicity
  onomast_outcomes: [evicted]
