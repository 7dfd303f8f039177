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
      - {name: place_id, description: "That place, as in ref_places; null if none matched."}
      - {name: is_business, description: Whether the record is left out of every aggregate.}
      - {name: person_hash, description: A hash of the cleaned names and the place; null without a name.}

unit_tests:
  - name: evidence_adds_in_log_space
    description: >
      With the place and LEE, white scores -1 - 900 and Asian -3 - 898: a half each, though both
      underflow. ANN adds 0 and -500, so white has it all. A business, and a placeholder, keep the
      place's own probabilities: Black and white tie at -1 in the country.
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
          - {kind: last, name_key: LEE, ll_textbook_white: -900, ll_textbook_black: -1000, ll_textbook_asian: -898}
          - {kind: first, name_key: ANN, ll_textbook_white: 0, ll_textbook_black: -1000, ll_textbook_asian: -500}
      - input: ref('ref_place_lookups')
        rows:
          - {lookup_level: zip, lookup_key: "4401", place_level: zip, level_position: 1, log_textbook_white: -1, log_textbook_black: -1000, log_textbook_asian: -3}
          - {lookup_level: "~", lookup_key: "", place_level: none, level_position: 2, log_textbook_white: -1, log_textbook_black: -1, log_textbook_asian: -1000}
      - {input: ref('ref_nation'), rows: [{n_people: 1}]}
      - {input: ref('ref_unlisted_names'), rows: []}
      - {input: ref('ref_common_surnames'), rows: []}
      - {input: ref('ref_spelling'), rows: []}
    expect:
      rows:
        - {record_id: 1, p_bifsg_white: 0.5, p_bifsg_black: 0, p_bifsg_asian: 0.5, name_match: last, place_match: zip}
        - {record_id: 2, p_bifsg_white: 1, p_bifsg_black: 0, p_bifsg_asian: 0, name_match: last+first, place_match: zip}
        - {record_id: 3, p_bifsg_white: 0.5, p_bifsg_black: 0.5, p_bifsg_asian: 0, name_match: business, place_match: none}
        - {record_id: 4, p_bifsg_white: 0.5, p_bifsg_black: 0.5, p_bifsg_asian: 0, name_match: none, place_match: none}
