models:
  - name: match_rates
    description: One row per dataset, kind of evidence and way it matched. Businesses are left out.
    config: {contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}}
    columns:
      - &dataset {name: dataset, data_type: string, description: The input that the row is about.}
      - {name: evidence, data_type: string, description: "`name` or `place`."}
      - name: matched_on
        data_type: string
        description: The level of the place, or the first part of `name_match`; `none` for no match.
      - {name: is_found, data_type: boolean, description: Whether the pack lists it.}
      - {name: n, data_type: bigint, description: Records.}
      - {name: share, data_type: &double double precision, description: Share of the dataset's people.}

  - name: audit_thresholds
    description: One row, with what the checks and the verdicts ask of the study.
    columns:
      - {name: min_labels, description: Labelled records that the study needs.}
      - {name: min_group_labels, description: Labelled records that a group needs.}
      - {name: min_group_share, description: Share of the records above which a group is checked.}
      - {name: min_name_match, description: Lowest `name_match_rate` that passes.}
      - {name: min_place_match, description: Lowest `place_match_rate` that passes.}

  - name: audit_records
    description: One row per dataset, counted from the input itself.
    columns:
      - {name: dataset, description: The input that the row is about., data_tests: [unique]}
      - {name: n_records, description: Rows of the input.}
      - name: name_match_rate
        description: Share of people whose surname, or failing one first name, is listed. Null with no names.
      - {name: place_match_rate, description: Share of people whose place is listed. Null with no places.}
      - {name: n_people, description: Records that are not businesses.}
      - {name: label_note, description: "What the report must say of how the labels were grouped, if anything."}

  - name: audit_probabilities
    description: One row per dataset, stage and method, counting faulty records. Every count should be 0.
    columns:
      - {name: dataset, description: The input that the row is about.}
      - name: stage
        description: "`before_split` for `probabilities`, `after_split` for `completed_records`."
      - {name: method, description: The method; `completed` after the split.}
      - {name: n_missing, description: Rows with a null probability.}
      - {name: n_out_of_range, description: Rows with a probability outside 0 to 1.}
      - {name: n_not_summing_to_one, description: "Rows whose groups, or races, miss 1 by over 1e-6."}
      - {name: n_lost, description: Records of the input with no row.}
      - {name: n_doubled, description: Rows beyond one for each record of the input.}

  - name: audit_coverage
    description: One row per dataset and group. Not suppressed, so never exported.
    columns:
      - {name: dataset, description: The input that the row is about.}
      - {name: group_name, description: The group's slug.}
      - {name: n_labelled, description: Records labelled as the group.}
      - {name: n_expected, description: "People expected in the group, keeping what is recorded."}
      - name: n_recorded
        description: >
          The part of them that recorded fields settle. A record with a race but no ethnicity
          counts by its probability squared.

  - name: int_labels__likened
    description: One row per dataset and set of labels that might vouch for it.
    columns:
      - {name: dataset, description: The input whose unlabelled records are in question.}
      - {name: voucher, description: The dataset with the labels; null for all together.}
      - name: distance
        description: >
          From 0 to 1: the largest total variation distance between the two, beyond chance, over
          each group's binned probability and the widest level of place.

  - name: int_groups__judged
    description: One row per dataset and group, with the margins and `labels_needed` of `verdicts`, and the latter as a sentence.
    columns:
      - {name: dataset, description: The input that the row is about.}
      - {name: group_name, description: The group's slug.}
      - {name: share_margin, description: &as_verdicts As in `verdicts`.}
      - {name: outcome_margin, description: *as_verdicts}
      - {name: labels_needed, description: *as_verdicts}
      - {name: advice, description: "A sentence that asks for those labels, or ''."}

  - name: verdicts
    description: One row per dataset and group, saying whether its figures are fit to publish.
    config: {contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}}
    columns:
      - *dataset
      - {name: group_name, data_type: string, description: The group's slug.}
      - {name: verdict, data_type: string, description: "`publish`, `caution` or `withhold`."}
      - {name: reason, data_type: string, description: "Why, in plain words.", data_tests: [not_null]}
      - name: judged_on
        data_type: string
        description: The dataset whose labels were used; null for all together, or none.
      - {name: n_labels, data_type: bigint, description: Those labels that are of the group.}
      - name: labels_needed
        data_type: bigint
        description: How many more records of the study to label at random, to pass the checks on labels; 0 if it passes.
      - name: share_margin
        data_type: *double
        description: Half the width that imputing alone gives the 95% interval of the group's recommended share, over that share.
      - name: outcome_margin
        data_type: *double
        description: The same for its least certain recommended rate or mean, over the outcome's standard deviation.
      - name: share_error
        data_type: *double
        description: Predicted less true size of the group among them, over its true size, before `combined` corrects it.
      - name: calibration_error
        data_type: *double
        description: The same, adding each bin's absolute miss.
      - name: distance
        data_type: *double
        description: How far they are from the dataset's unlabelled records, from 0 to 1.
