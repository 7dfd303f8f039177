models:
  - name: int_records__scored
    description: >
      One row per record, with no names: the columns of stg_onomast__records but for names and
      places, then p_<method>_<group> for surname, geography, bisg, bifsg and full, and
      p_after_<step>_<group> for the steps of full (place, last, first).
    columns:
      - {name: dataset, description: The input that the record is from., data_tests: [not_null]}
      - {name: record_id, description: "The user's key or, with none, the position from 1.", data_tests: [not_null]}
      - name: name_match
        description: >
          `business`, `none`, or the names that gave evidence, joined by +. `last` is a listed
          surname, `last_parts` one scored by its parts, `last_unlisted` one scored by its spelling.
        data_tests: [not_null]
      - {name: place_match, description: "The level of the place that matched, or `none`.", data_tests: [not_null]}
      - {name: place_id, description: "The finest place that matched, as in ref_places; null if none did."}
      - {name: is_business, description: Whether the record is left out of every aggregate.}
      - {name: person_hash, description: A hash of the cleaned names and the place; null without a name.}
      - {name: input_hash, description: "With a key: a hash of the staged record, to tell if it has changed."}
      - {name: scoring_hash, description: "With a key: a hash of the pack, method and SQL that scored it."}
      - {name: record_position, description: "What orders the dataset: the position or, in a warehouse, the key."}
      - {name: stratum, description: "The column that `by` names."}
      - {name: race_ethnicity, description: "The recorded answer to one combined question, as typed."}
      - {name: race, description: "The recorded race, as typed."}
      - {name: ethnicity, description: "The recorded ethnicity, as typed."}
      - {name: case_id, description: Shared by the parties to one sale or case.}
      - {name: cluster, description: Shared by the rows of one person.}
      - {name: rake_place, description: The column that known totals are split by.}
      - {name: outcome_1, description: "The first outcome, as text."}
      - {name: weight, description: How many people the record stands for; 1 unless named.}
      - {name: p_surname_white, description: &p_surname "The probability of this group by `surname`."}
      - {name: p_surname_black, description: *p_surname}
      - {name: p_surname_hispanic, description: *p_surname}
      - {name: p_surname_asian, description: *p_surname}
      - {name: p_surname_aian, description: *p_surname}
      - {name: p_surname_other, description: *p_surname}
      - {name: p_geography_white, description: &p_geography "The probability of this group by `geography`."}
      - {name: p_geography_black, description: *p_geography}
      - {name: p_geography_hispanic, description: *p_geography}
      - {name: p_geography_asian, description: *p_geography}
      - {name: p_geography_aian, description: *p_geography}
      - {name: p_geography_other, description: *p_geography}
      - {name: p_bisg_white, description: &p_bisg "The probability of this group by `bisg`."}
      - {name: p_bisg_black, description: *p_bisg}
      - {name: p_bisg_hispanic, description: *p_bisg}
      - {name: p_bisg_asian, description: *p_bisg}
      - {name: p_bisg_aian, description: *p_bisg}
      - {name: p_bisg_other, description: *p_bisg}
      - {name: p_bifsg_white, description: &p_bifsg "The probability of this group by `bifsg`."}
      - {name: p_bifsg_black, description: *p_bifsg}
      - {name: p_bifsg_hispanic, description: *p_bifsg}
      - {name: p_bifsg_asian, description: *p_bifsg}
      - {name: p_bifsg_aian, description: *p_bifsg}
      - {name: p_bifsg_other, description: *p_bifsg}
      - {name: p_full_white, description: &p_full "The probability of this group by `full`."}
      - {name: p_full_black, description: *p_full}
      - {name: p_full_hispanic, description: *p_full}
      - {name: p_full_asian, description: *p_full}
      - {name: p_full_aian, description: *p_full}
      - {name: p_full_other, description: *p_full}
      - {name: p_after_place_white, description: &p_after_place "The probability by `full` from the place alone."}
      - {name: p_after_place_black, description: *p_after_place}
      - {name: p_after_place_hispanic, description: *p_after_place}
      - {name: p_after_place_asian, description: *p_after_place}
      - {name: p_after_place_aian, description: *p_after_place}
      - {name: p_after_place_other, description: *p_after_place}
      - {name: p_after_last_white, description: &p_after_last "The probability by `full` from place and surname."}
      - {name: p_after_last_black, description: *p_after_last}
      - {name: p_after_last_hispanic, description: *p_after_last}
      - {name: p_after_last_asian, description: *p_after_last}
      - {name: p_after_last_aian, description: *p_after_last}
      - {name: p_after_last_other, description: *p_after_last}
      - {name: p_after_first_white, description: &p_after_first "The probability by `full` before the middle name."}
      - {name: p_after_first_black, description: *p_after_first}
      - {name: p_after_first_hispanic, description: *p_after_first}
      - {name: p_after_first_asian, description: *p_after_first}
      - {name: p_after_first_aian, description: *p_after_first}
      - {name: p_after_first_other, description: *p_after_first}

unit_tests:
  - name: log_evidence_adds_up_and_a_zero_rules_out
    description: >
      In logs, the place and LEE give white -1 - 3 and Asian -3 - 1: a half each. ANN rules out Asian,
      so white has it all. A business, and a placeholder, keep the place's own probabilities: Black
      and white tie at -1 in the country.
    model: int_records__scored
    config:
      enabled: "{{ (project_name == 'onomast' and target.type == 'duckdb' and var('onomast_pack', 'us') == 'us' and not var('onomast_key', none)) | as_bool }}"
    overrides:
      macros:
        onomast.column_names: [dataset, record_id, first_name, last_name, zip]
        onomast.pack:
          groups: [{slug: white}, {slug: black}, {slug: asian}]
          levels: [{name: zip, digits: 5, extension: 4}]
          rules: {titles: [DR], suffixes: [JR], businesses: [RENTALS], placeholders: {any: [UNKNOWN, TENANT]}}
          weights: {}
          smoothing: {}
    given:
      - input: ref('stg_onomast__records')
        format: sql
        rows: |
          select * from (values
              ('d', 1, null, ' lee jr.', '4401-1234'),
              ('d', 2, 'Dr. Ánn', 'Lee', '04401'),
              ('d', 3, 'Ann', 'Lee Rentals', '99999'),
              ('d', 4, 'Unknown', 'Tenant', null)
          ) as records (dataset, record_id, first_name, last_name, zip)
      - input: ref('ref_names')
        rows:
          - {kind: last, name_key: LEE, ll_textbook_white: -3, ll_textbook_black: -1000, ll_textbook_asian: -1}
          - {kind: first, name_key: ANN, ll_textbook_white: 0, ll_textbook_black: -1000, ll_textbook_asian: -800}
      - input: ref('ref_place_lookups')
        rows:
          - {lookup_level: zip, lookup_key: "4401", place_level: zip, level_position: 1, log_textbook_white: -1, log_textbook_black: -1000, log_textbook_asian: -3}
          - {lookup_level: "~", lookup_key: "", place_level: none, level_position: 2, log_textbook_white: -1, log_textbook_black: -1, log_textbook_asian: -1000}
      - input: ref('ref_name_matches')
        format: csv
        rows: |
          last_found,first_found,middle_found,name_match
          0,0,0,none
          1,0,0,last
          1,1,0,last+first
          -1,-1,-1,business
      - {input: ref('ref_nation'), rows: [{n_people: 1}]}
      - {input: ref('ref_unlisted_names'), rows: []}
      - {input: ref('ref_common_surnames'), rows: []}
      - {input: ref('ref_surname_odds'), rows: []}
      - {input: ref('ref_spelling'), rows: []}
    expect:
      rows:
        - {record_id: 1, p_bifsg_white: 0.5, p_bifsg_black: 0, p_bifsg_asian: 0.5, name_match: last, place_match: zip}
        - {record_id: 2, p_bifsg_white: 1, p_bifsg_black: 0, p_bifsg_asian: 0, name_match: last+first, place_match: zip}
        - {record_id: 3, p_bifsg_white: 0.5, p_bifsg_black: 0.5, p_bifsg_asian: 0, name_match: business, place_match: none}
        - {record_id: 4, p_bifsg_white: 0.5, p_bifsg_black: 0.5, p_bifsg_asian: 0, name_match: none, place_match: none}
