models:
  - name: int_records__imputed
    description: >
      One row per record, with p_<group> by the method in study_methods, and weight, place_id,
      is_business, case_id, cluster and record_position as in int_records__scored.
    columns:
      - &dataset {name: dataset, description: The input that the row is about.}
      - &record_id {name: record_id, description: "The user's key or, with none, the position in the dataset from 1."}
      - &method {name: method, description: The method that the dataset's results rest on.}
      - {name: group_label, description: The slug of the group; null unless the answers settle it.}
      - {name: race_label, description: The slug of the recorded race; null if none is.}
      - {name: is_hispanic, description: The recorded ethnicity; null if none is.}
      - name: has_label
        description: >
          Whether the record can judge or fit a method: its group is known, it is a person with
          weight, and its dataset reveals the group of more than Hispanics.
      - {name: weight, description: How many people the record stands for; 1 unless named.}
      - {name: place_id, description: "The finest place that matched, as in ref_places; null if none did."}
      - {name: is_business, description: Whether the record is left out of every aggregate.}
      - {name: case_id, description: Shared by the parties to one sale or case.}
      - {name: cluster, description: Shared by the rows of one person.}
      - {name: record_position, description: "What orders the dataset: the position or, in a warehouse, the key."}
      - &p_white {name: p_white, description: &p "The probability of this group, from 0 to 1."}
      - &p_black {name: p_black, description: *p}
      - &p_hispanic {name: p_hispanic, description: *p}
      - &p_asian {name: p_asian, description: *p}
      - &p_aian {name: p_aian, description: *p}
      - &p_other {name: p_other, description: *p}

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
      - &p_race_white {name: p_race_white, description: &p_race "The probability of this race, Hispanic or not."}
      - &p_race_black {name: p_race_black, description: *p_race}
      - &p_race_asian {name: p_race_asian, description: *p_race}
      - &p_race_aian {name: p_race_aian, description: *p_race}
      - &p_race_other {name: p_race_other, description: *p_race}
      - *p_white
      - *p_black
      - *p_hispanic
      - *p_asian
      - *p_aian
      - *p_other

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
      - *p_race_white
      - *p_race_black
      - *p_race_asian
      - *p_race_aian
      - *p_race_other
      - *p_white
      - *p_black
      - *p_hispanic
      - *p_asian
      - *p_aian
      - *p_other
