models:
  - name: disparities
    description: >
      One row per dataset, outcome, level, stratum, estimator and group. Businesses, and records
      whose outcome is blank, are left out. Without Python models, it has `combined`, `adjusted` and `weighting`.
    config: {contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}}
    columns:
      - &dataset {name: dataset, data_type: string, description: The input that the row is about.}
      - &outcome {name: outcome, data_type: string, description: The outcome's header.}
      - &level
        name: level
        data_type: string
        description: The value whose rate this is; `yes` or `no` for a yes/no outcome. Null for a number.
      - &stratum
        name: stratum
        data_type: string
        description: The value of the `by` column, or `(blank)`; those of several are joined by ` / `. Null for all records together.
      - &estimator
        name: estimator
        data_type: string
        description: How the figure was made; see `disparity_estimators`.
      - &group_name {name: group_name, data_type: string, description: The group's slug.}
      - &estimate
        name: estimate
        data_type: &double double precision
        description: Pr(level | group), or the group's mean. Null if the estimator finds nobody in the group.
      - {name: low, data_type: *double, description: Lower end of the 95% interval.}
      - {name: high, data_type: *double, description: Upper end of the 95% interval.}
      - {name: standard_error, data_type: *double, description: "Of the estimate, from all that its interval covers."}
      - &reference_group
        name: reference_group
        data_type: string
        description: The group that gaps and ratios are taken to. Unless named, the dataset's largest.
      - {name: gap, data_type: *double, description: The estimate less the reference group's.}
      - {name: gap_low, data_type: *double, description: Lower end of the gap's 95% interval.}
      - {name: gap_high, data_type: *double, description: Upper end of the gap's 95% interval.}
      - {name: ratio, data_type: *double, description: The estimate over the reference group's. Null unless that is positive.}
      - {name: ratio_low, data_type: *double, description: Lower end of the ratio's 95% interval. Null if the group's own interval reaches 0.}
      - {name: ratio_high, data_type: *double, description: Upper end of the ratio's 95% interval. Null if either rate may be 0.}
      - {name: n_expected, data_type: *double, description: "Expected records of the group, unweighted. The same for every estimator."}
      - &n_used {name: n_used, data_type: *double, description: Records of the group that this estimator's figure rests on.}
      - name: n_holders
        data_type: bigint
        description: Records of the dataset with this level or, if it has none, of the dataset that has most. Null for a mean.
      - name: labels_to_halve
        data_type: bigint
        description: >
          How many more records, of any group and drawn at random, to label to halve the interval.
          Null if no number would, and for estimators other than `combined` and `adjusted`.
      - &is_converged {name: is_converged, data_type: boolean, description: False if the fit stopped short of its solution.}
      - {name: is_recommended, data_type: boolean, description: "True for `adjusted` where there are controls, else for `combined`."}
      - &is_suppressed
        name: is_suppressed
        data_type: boolean
        description: Whether the figure rests on too few people to show. The report and the CSV files blank it.

  - name: disparity_estimators
    description: One row per dataset, outcome and estimator, with what the estimator assumes.
    config: {contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}}
    columns:
      - *dataset
      - *outcome
      - {name: outcome_type, data_type: string, description: "`yes_no`, `category` or `number`."}
      - *estimator
      - {name: title, data_type: string, description: The estimator's name for display.}
      - {name: assumption, data_type: string, description: What must be true for it to be right.}
      - {name: interval_covers, data_type: string, description: Which errors its intervals allow for.}
      - {name: is_converged, data_type: boolean, description: False if any of its fits stopped short.}
      - {name: n_records, data_type: bigint, description: People whose outcome is not blank.}
      - {name: n_labelled, data_type: bigint, description: Those of them whose group is recorded.}
      - {name: position, data_type: integer, description: Order for display.}

  - name: sensitivity
    description: >
      One row per dataset, outcome, level, group, assumption and value: the recommended gap for all
      records together, were that assumption to hold.
    config: {contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}}
    columns:
      - *dataset
      - *outcome
      - *level
      - *group_name
      - *reference_group
      - {name: assumption, data_type: string, description: "`surname_effect`, or `missing_by_group` where the dataset has labels."}
      - name: value
        data_type: *double
        description: >
          For `surname_effect`, the part of what surnames show that they cause themselves. For
          `missing_by_group`, the factor on the odds that a member of the group lacks a label.
      - *is_suppressed
      - {name: gap, data_type: *double, description: The gap to the reference group under that assumption.}

  - name: int_disparities__combined
    config: {meta: {columns_described_in: macros/combined}}
    description: >
      `combined` and `adjusted`, with the columns of `int_disparities__weighted`, and what
      `sensitivity` and `verdicts` need. `basis` is what the fit had to go on: `labels`,
      `labels_and_names`, `names` or `places`.

  - name: int_disparities__weighted
    description: >
      The weighting estimator, at the grain of `disparities`. `c_<group>` is the covariance with that
      group's estimate, which here is taken as 0; that can only widen a gap's interval.
    columns: &estimates
      - *dataset
      - {name: column_id, description: "The column's alias in staging, such as `outcome_1`."}
      - *level
      - *stratum
      - *estimator
      - *group_name
      - *estimate
      - {name: variance, description: Of the estimate.}
      - {name: n_effective, description: "The group's size, allowing for weights and clusters."}
      - *n_used
      - *is_converged
      - {name: c_white, description: &covariance The covariance with this group's estimate.}
      - {name: c_black, description: *covariance}
      - {name: c_hispanic, description: *covariance}
      - {name: c_asian, description: *covariance}
      - {name: c_aian, description: *covariance}
      - {name: c_other, description: *covariance}

  - name: int_disparities__modelled
    description: Every other estimator, with the columns of `int_disparities__weighted`.
    columns: *estimates
