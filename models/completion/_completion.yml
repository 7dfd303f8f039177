models:
  - name: int_records__imputed
    description: >
      One row per record, with p_<group> by the method in study_methods, from which the split learns its forms.
    columns:
      - &dataset {name: dataset, description: The input that the row is about.}
      - &record_id {name: record_id, description: "The user's key or, with none, the position in the dataset from 1."}
      - {name: method, description: The method that the dataset's results rest on.}
      - {name: race_label, description: The slug of the recorded race; null if none is.}
      - {name: is_hispanic, description: The recorded ethnicity; null if none is.}
      - {name: place_id, description: "The finest place that matched, as in ref_places; null if none did."}
      - {name: is_business, description: Whether the record is left out of every aggregate.}
      - {name: census_white, description: &census "Pr(race | Hispanic) in the place."}
      - {name: census_black, description: *census}
      - {name: census_asian, description: *census}
      - {name: census_aian, description: *census}
      - {name: census_other, description: *census}
      - &p_white {name: p_white, description: &p "The probability of this group, from 0 to 1."}
      - &p_black {name: p_black, description: *p}
      - &p_hispanic {name: p_hispanic, description: *p}
      - &p_asian {name: p_asian, description: *p}
      - &p_aian {name: p_aian, description: *p}
      - &p_other {name: p_other, description: *p}

  - name: completed_records
    description: >
      One row per record: what was recorded, as 0 or 1, and for the rest, probabilities given its names,
      place, labels, outcomes, stratum, controls and features. Every recommended figure is a sum over
      it, so never use it to predict those outcomes. p_<group> sum to 1. Where the pack has an
      ethnicity, p_race_<race> count Hispanics under their race, and sum to 1 too.
    columns:
      - *dataset
      - *record_id
      - {name: method, description: The method whose probabilities were corrected.}
      - {name: is_business, description: Leave these records out of any total.}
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

  - name: int_records__prepared
    config: &by_macro {meta: {columns_described_in: macros/combined}}
    description: >
      One row per record, as `combined` reads it: base_<group>, the same without the surname
      (given_<group>) and without any name (place_<group>), and given the labels (known_<group>).
      z_1, z_2 and so on stand for the outcomes and controls.

  - name: int_fit__cells
    config: *by_macro
    description: One row per dataset, stratum and place, with the means and scales that centre a record's evidence and variables.

  - name: int_fit__sums
    config: *by_macro
    description: >
      One row per dataset, scope, group k and position j, with the mean products that the fit needs.
      `stratum` is '' for the whole dataset.

  - name: int_fit__solutions
    config: *by_macro
    description: One row per dataset, scope, linear system and entry of its solution. The macro `fit_solutions` lists them.

  - name: int_fit__shifts
    config: *by_macro
    description: One row per dataset and group k, with how far the mix of the dataset's names moves the group's share.

  - name: int_fit__beliefs
    config: *by_macro
    description: >
      One row per dataset, scope, group k and variable j, with the `correction` to the mean product
      of the two, and the variances of the `shift` and `effect` behind it.

  - name: int_fit__tilts
    config: *by_macro
    description: One row per dataset, stratum and variable j, with each group's slope in log odds, which makes those corrections.

  - name: int_records__tilted
    config: *by_macro
    description: One row per record. Every column of int_records__prepared, with the tilt as factor_<group> and its result as p_<group>.
