models:
  - name: stg_onomast__records
    description: >
      One row per record, with the user's columns under ours. The only model with names: it is a
      view, so they stay in the user's table. Besides the columns below it has each name and place
      role that is in use, and outcome_<i>, control_<i>, feature_<i> and compare_<i>_<group> in the
      order of their settings. Text is trimmed, and a blank is null.
    columns:
      - {name: dataset, description: The input that the record came from.}
      - {name: record_id, description: "The user's key or, with none, the position in the dataset from 1."}
      - {name: record_position, description: "What orders the dataset: the position or, in a warehouse, the key."}
      - {name: stratum, description: The column that `by` names.}
      - {name: race_ethnicity, description: "The recorded answer to one combined question, as typed."}
      - {name: race, description: "The recorded race, as typed."}
      - {name: ethnicity, description: "The recorded ethnicity, as typed."}
      - {name: case_id, description: Shared by the parties to one sale or case.}
      - {name: cluster, description: Shared by the rows of one person.}
      - {name: rake_place, description: The column that known totals are split by.}
      - {name: weight, description: How many people the record stands for; 1 unless named.}
      - {name: first_name, description: "The first name, as typed."}
      - {name: middle_name, description: "The middle name, as typed."}
      - {name: last_name, description: "The surname, as typed."}
      - {name: zip, description: "The ZIP code, as typed."}
      - {name: outcome_1, description: "The first outcome, as text."}

  - name: study_settings
    description: One row. Python models, the checks and the report read the settings here.
    columns:
      - {name: settings, description: "JSON of every setting, with `manifest`, `groups` and `columns`."}

  - name: provenance
    description: One row per setting or fact needed to repeat the study.
    config: {contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}}
    columns:
      - {name: dataset, data_type: string, description: The input that the row is about; null for the whole study.}
      - {name: setting, data_type: string, description: "A version, an option, a role, or an input's name, size or hash."}
      - {name: value, data_type: string, description: "Its value: text as it is, anything else as JSON."}
