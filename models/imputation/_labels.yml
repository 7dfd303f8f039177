models:
  - name: int_labels__read
    description: One row per dataset and distinct set of recorded answers, with what they mean.
    columns:
      - &dataset {name: dataset, description: The input that the row is about.}
      - {name: race_ethnicity, description: "The combined answer as typed, or ''."}
      - {name: race, description: "The race as typed, or ''."}
      - {name: ethnicity, description: "The ethnicity as typed, or ''."}
      - {name: unread_race_ethnicity, description: &unread "The answer if it was not recognised, which stops the build."}
      - {name: unread_race, description: *unread}
      - {name: unread_ethnicity, description: *unread}
      - &race_label {name: race_label, description: The slug of the recorded race; null if none is.}
      - &is_hispanic {name: is_hispanic, description: The recorded ethnicity; null if none is.}
      - &group_label {name: group_label, description: The slug of the group; null unless the answers settle it.}
      - &has_label
        name: has_label
        description: >
          Whether the record can judge or fit a method: its group is known, it is a person, and its
          dataset reveals the group of more than Hispanics.

  - name: int_records__labelled
    description: One row per record. Every column of int_records__scored, and its labels.
    columns: [*group_label, *race_label, *is_hispanic, *has_label]

  - name: probabilities
    description: >
      One row per record and method, with p_<group> for each group of the pack, summing to 1. None
      has seen the record's own label. A compared tool has rows only where it gave an answer.
    columns:
      - *dataset
      - &record_id {name: record_id, description: "The user's key or, with none, the position in the dataset from 1."}
      - {name: method, description: "One of ours, or a compared tool."}

  - name: int_records__imputed
    description: >
      One row per record, with p_<group> by the method in study_methods, and weight, place_id,
      is_business, case_id, cluster and record_position as in int_records__scored.
    columns:
      - *dataset
      - *record_id
      - &method {name: method, description: The method that the dataset's results rest on.}
      - *group_label
      - *race_label
      - *is_hispanic
      - *has_label

  - name: completed_records
    description: >
      One row per record: what was recorded, as 0 or 1, and probabilities for the rest given that.
      p_<group> sum to 1. Where the pack has an ethnicity, p_race_<race> count Hispanics under
      their race, and sum to 1 too. Empty where Python models are off.
    columns:
      - *dataset
      - *record_id
      - *method
      - &is_business {name: is_business, description: Leave these records out of any total.}
      - {name: race_source, description: "`recorded` or `imputed`."}
      - {name: ethnicity_source, description: "`recorded` or `imputed`; race_source if the pack has no ethnicity."}

  - name: split_shares
    description: One row per dataset and race, with the share of Hispanics who are given that race.
    config: {contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}}
    columns:
      - {<<: *dataset, data_type: string}
      - &race {name: race, data_type: string, description: The race's slug.}
      - &census_share {name: census_share, data_type: double precision, description: The share in the census.}
      - &share {name: share, data_type: double precision, description: "The share on this dataset's form, as learned."}
      - &learned_from
        name: learned_from
        data_type: string
        description: >
          `labels` (Hispanics of recorded race), `races` (race alone, by EM), `other datasets`,
          or `census` if the study records no race.
      - &prior_source
        name: prior_source
        data_type: string
        description: "`local` if the pack has counts by place, else `national`."

  - name: int_forms__learned
    description: One row per dataset and race, with what the split learned of the dataset's form.
    columns:
      - *dataset
      - *race
      - *census_share
      - *share
      - *learned_from
      - *prior_source
      - {name: hispanic_tilt, description: The factor on the census's share of Hispanics with this race.}
      - {name: others_tilt, description: The factor on everyone else's probability of this race.}
      - {name: unmarked, description: "The chance that a Hispanic's ethnicity is blank, beside anyone else's."}

  - name: int_records__split
    description: One row per record, with the p_<group> and p_race_<race> of completed_records.
    columns:
      - *dataset
      - *record_id
      - *is_business
      - {name: has_race, description: Whether a race was recorded.}
      - {name: has_ethnicity, description: Whether an ethnicity was recorded.}
