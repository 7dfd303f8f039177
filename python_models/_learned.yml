models:
  - name: int_probabilities__learned
    description: >
      One row per record and method: `learned`, given labels or a model, and `raked`, given known
      totals. Otherwise no rows. No record is scored by a model that saw its label or a duplicate's.
    columns:
      - {name: dataset, description: The input that the record came from.}
      - {name: record_id, description: The record's key within its dataset.}
      - {name: method, description: "`learned` or `raked`. A column p_<group> follows for each group."}
      - {name: p_white, description: &p "The probability of this group, from 0 to 1."}
      - {name: p_black, description: *p}
      - {name: p_hispanic, description: *p}
      - {name: p_asian, description: *p}
      - {name: p_aian, description: *p}
      - {name: p_other, description: *p}
