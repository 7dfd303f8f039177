models:
  - name: int_values__read
    description: >
      One row per distinct value of each outcome, control and the `by` column, with its reading.
      Building it refuses a column that cannot be used.
    columns:
      - {name: column_id, description: "The column's alias in staging, such as `outcome_1`."}
      - {name: column_type, description: "`yes_no`, `category` or `number`; the other types are refused."}
      - {name: raw_value, description: The value as it was typed. Spellings of a blank have no row.}
      - {name: n_records, description: Records with that value.}
      - {name: level, description: Its level. Null for a number.}
      - {name: number, description: Its value as a number. Null for a level.}
      - {name: code, description: "The level's rank by size, from 1. Null for a number."}
      - {name: standard, description: "The number less its column's mean, over twice its standard deviation."}
      - {name: centred_rank, description: "The share of its column's records below the number, less a half."}

  - name: int_records__analysed
    description: >
      One row per record if the study has an outcome, with what the Python estimators read. Each
      outcome and control has the columns `<alias>_level` and `<alias>_number`. `p_bisg_<group>` is as in `int_records__scored`.
    columns:
      - {name: dataset, description: The input that the record came from.}
      - {name: record_id, description: The record's key.}
      - {name: is_business, description: Whether the name is a business's.}
      - {name: place_id, description: The finest place that matched.}
      - {name: weight, description: The record's weight.}
      - {name: case_id, description: Shared by the parties to one case.}
      - {name: cluster, description: Shared by the records of one person.}
      - {name: group_label, description: "The recorded group, if it is known."}
      - {name: has_label, description: Whether that label may be used to judge or correct others.}
      - {name: stratum, description: "The level of the `by` column, or `(blank)`."}
      - {name: outcome_1_level, description: The first outcome's level; null if it is a number.}
      - {name: outcome_1_number, description: "The first outcome, if it is a number."}
      - {name: p_bisg_white, description: &p_bisg "The probability of this group by `bisg`."}
      - {name: p_bisg_black, description: *p_bisg}
      - {name: p_bisg_hispanic, description: *p_bisg}
      - {name: p_bisg_asian, description: *p_bisg}
      - {name: p_bisg_aian, description: *p_bisg}
      - {name: p_bisg_other, description: *p_bisg}

  - name: int_probabilities__fbisg
    description: One row per record, with `p_<group>` by fBISG.
    columns: &probabilities
      - {name: dataset, data_type: string, description: The input that the row is about.}
      - {name: record_id, description: The record's key.}
      - {name: method, description: "`fbisg`, `birdie` or `birdie_me`."}
      - {name: p_white, description: &p "The probability of this group, from 0 to 1."}
      - {name: p_black, description: *p}
      - {name: p_hispanic, description: *p}
      - {name: p_asian, description: *p}
      - {name: p_aian, description: *p}
      - {name: p_other, description: *p}

  - name: int_probabilities__birdie
    description: >
      Two rows per record of each dataset that has the first outcome, with `p_<group>` by BISG and by
      fBISG, each updated by that outcome.
    columns: *probabilities

  - name: int_probabilities__learned
    description: >
      One row per record and method: `learned`, given labels or a model, and `raked`, given known
      totals. Otherwise no rows. No record is scored by a model that saw its label or a duplicate's.
    columns:
      - {name: dataset, description: The input that the record came from.}
      - {name: record_id, description: The record's key within its dataset.}
      - {name: method, description: "`learned` or `raked`. A column p_<group> follows for each group."}
      - {name: p_white, description: &learned "The probability of this group, from 0 to 1."}
      - {name: p_black, description: *learned}
      - {name: p_hispanic, description: *learned}
      - {name: p_asian, description: *learned}
      - {name: p_aian, description: *learned}
      - {name: p_other, description: *learned}
