models:
  - name: method_scores
    description: >
      One row per dataset with labels and method. Like every validation table, it covers the
      records with has_label; counts are of records, and everything else is weighted.
    config: &contract {contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}}
    columns:
      - &dataset {name: dataset, data_type: string, description: The input that the row is about.}
      - &method {name: method, data_type: string, description: "One of ours, or a compared tool."}
      - &n {name: n, data_type: bigint, description: Labelled records that the method scored.}
      - &log_loss
        name: log_loss
        data_type: &double double precision
        description: "Mean of -ln(the true group's probability), which is floored at 0.0001."
      - &brier {name: brier, data_type: *double, description: "Mean squared error summed over groups, from 0 to 2."}
      - &accuracy {name: accuracy, data_type: *double, description: Share whose largest probability is the true group.}
      - {name: baseline_accuracy, data_type: *double, description: Accuracy of always guessing the largest group.}
      - name: hand_till_auc
        data_type: *double
        description: Mean of pairwise_auc. Null with one group present, or with Python models off.
      - {name: hand_till_low, data_type: *double, description: Lower end of its 95% interval.}
      - {name: hand_till_high, data_type: *double, description: Upper end of its 95% interval.}
      - {name: calibration_error, data_type: *double, description: Mean over groups of that in classification.}
      - {name: share_error, data_type: *double, description: Half the summed misses of the predicted shares.}
      - &gap
        name: log_loss_gap
        data_type: *double
        description: "Log loss less that of our best method, on the same records."
      - &gap_se {name: log_loss_gap_se, data_type: *double, description: The gap's standard error.}
      - name: is_chosen
        data_type: boolean
        description: >
          One in each dataset: our simplest method whose gap is within two standard errors, unless
          a compared tool scored every record and is better by more than that.

  - name: study_methods
    description: One row per dataset.
    config: *contract
    columns:
      - {<<: *dataset, data_tests: [unique]}
      - name: method
        data_type: string
        description: >
          What weighting and the report's charts rest on: the method asked for, or else `full`, unless 30 or more
          of the dataset's own labels show that another is better.

  - name: calibration
    description: One row per dataset, method, group and bin that holds a record.
    config: *contract
    columns:
      - *dataset
      - *method
      - &group_name {name: group_name, data_type: string, description: The group's slug.}
      - {name: bin, data_type: integer, description: "The bin's number, from 1."}
      - {name: bin_low, data_type: *double, description: The lowest probability in the bin.}
      - {name: bin_high, data_type: *double, description: Where the next bin starts. The last bin holds 1.}
      - {name: n, data_type: bigint, description: Labelled records whose probability of the group is in the bin.}
      - {name: n_observed, data_type: bigint, description: Those of them who are in the group.}
      - &weight {name: weight, data_type: *double, description: The summed weight of the n records.}
      - {name: mean_predicted, data_type: *double, description: Their mean probability of the group.}
      - {name: observed_share, data_type: *double, description: The share of them who are in the group.}

  - name: classification
    description: >
      One row per dataset, method and group. Rates take the largest probability as the guess, which
      serves only to judge a method. A rate with nobody in its denominator is null.
    config: *contract
    columns:
      - *dataset
      - *method
      - *group_name
      - &members {name: n, data_type: bigint, description: Labelled records in the group.}
      - {name: n_predicted, data_type: bigint, description: Labelled records guessed to be in it.}
      - {name: sensitivity, data_type: *double, description: Share of the group guessed rightly.}
      - {name: specificity, data_type: *double, description: Share of everyone else not taken for it.}
      - {name: precision, data_type: *double, description: Share of the guesses of it that are right.}
      - {name: f1, data_type: *double, description: Harmonic mean of sensitivity and precision.}
      - {name: predicted_share, data_type: *double, description: Mean probability of the group.}
      - {name: true_share, data_type: *double, description: The group's share of the labelled records.}
      - name: calibration_error
        data_type: *double
        description: "Mean distance of observed_share from mean_predicted, each bin counting by its weight."

  - name: confusion
    description: One row per dataset, method, true group and guessed group, empty cells included.
    config: *contract
    columns:
      - *dataset
      - *method
      - {name: true_group, data_type: string, description: The recorded group.}
      - &guess
        name: predicted_group
        data_type: string
        description: "The group of the largest probability; of equals, the pack's first."
      - {name: n, data_type: bigint, description: Labelled records.}
      - *weight
      - {name: share, data_type: *double, description: Share of the true group; null if it has nobody.}

  - name: pairwise_auc
    description: One row per dataset, method and unordered pair of groups that are both present.
    config: *contract
    columns:
      - *dataset
      - *method
      - *group_name
      - &other_group {name: other_group, data_type: string, description: A group that comes later in the pack.}
      - *members
      - &n_other {name: n_other, data_type: bigint, description: Labelled records in the other group.}
      - name: auc
        data_type: *double
        description: >
          The chance that a member of one group has a higher probability of it than a member of the
          other has, taken both ways, with ties counting half.
      - &low {name: low, data_type: *double, description: Lower end of the AUC's 95% interval.}
      - &high {name: high, data_type: *double, description: Upper end of the AUC's 95% interval.}

  - name: roc_curves
    description: >
      One row per dataset, method, group present and threshold: every 0.01, finer near 0 and 1, and
      those in the setting roc_thresholds.
    config: *contract
    columns:
      - *dataset
      - *method
      - *group_name
      - &threshold {name: threshold, data_type: *double, description: Records at or above it are called the group.}
      - &true_rate {name: true_positive_rate, data_type: *double, description: Share of the group so called.}
      - &false_rate {name: false_positive_rate, data_type: *double, description: Share of everyone else so called.}
      - *members
      - {name: auc, data_type: *double, description: "The exact area under the group's curve, not that of these points."}

  - name: int_probabilities__judged
    description: One row per labelled record and method, with p_<group>.
    columns:
      - *dataset
      - {name: record_id, description: As in probabilities.}
      - *method
      - &truth {name: group_label, description: The recorded group.}
      - {name: weight, description: The record's weight.}
      - {name: p_white, description: &p "The probability of this group, from 0 to 1."}
      - {name: p_black, description: *p}
      - {name: p_hispanic, description: *p}
      - {name: p_asian, description: *p}
      - {name: p_aian, description: *p}
      - {name: p_other, description: *p}

  - name: int_probabilities__tallied
    description: >
      The judged records in one pass: a row for each true group, guess and combination of bins.
      bin_<group> is the bin, and weighted_p_<group> the weighted sum, of that group's probability.
    columns:
      - *dataset
      - *method
      - *truth
      - *guess
      - *n
      - *weight
      - {name: weighted_log_loss, description: Weighted sum of the log loss.}
      - {name: weighted_squares, description: Weighted sum of the squared probabilities.}
      - {name: bin_white, description: &bin_of "The bin of this group's probability, from 1."}
      - {name: bin_black, description: *bin_of}
      - {name: bin_hispanic, description: *bin_of}
      - {name: bin_asian, description: *bin_of}
      - {name: bin_aian, description: *bin_of}
      - {name: bin_other, description: *bin_of}
      - {name: weighted_p_white, description: &weighted_p The weighted sum of this group's probability.}
      - {name: weighted_p_black, description: *weighted_p}
      - {name: weighted_p_hispanic, description: *weighted_p}
      - {name: weighted_p_asian, description: *weighted_p}
      - {name: weighted_p_aian, description: *weighted_p}
      - {name: weighted_p_other, description: *weighted_p}

  - name: int_probabilities__ranked
    description: The rows of pairwise_auc and roc_curves, and each method's overall AUC, from one pass.
    columns:
      - *dataset
      - *method
      - {name: kind, description: "`overall`, `pair` or `curve`. Columns of the other kinds are null."}
      - *group_name
      - *other_group
      - *members
      - *n_other
      - {name: auc, description: "The AUC of the method, pair or curve."}
      - *low
      - *high
      - *threshold
      - *true_rate
      - *false_rate

  - name: int_methods__ranked
    description: One row per dataset with labels and method.
    columns:
      - *dataset
      - *method
      - &complexity {name: complexity, description: 1 for our simplest method; null for one that does not compete.}
      - *n
      - *log_loss
      - *brier
      - *accuracy
      - &is_best {name: is_best, description: Whether it has the lowest log loss of those that compete.}

  - name: int_methods__compared
    description: int_methods__ranked, with each method's distance from the best.
    columns:
      - *dataset
      - *method
      - *complexity
      - *n
      - *log_loss
      - *brier
      - *accuracy
      - *is_best
      - *gap
      - *gap_se
      - {name: is_within_noise, description: Whether the gap is at most two standard errors.}
      - {name: is_simplest, description: Whether it is the simplest of our methods that are within noise.}

unit_tests:
  - name: results_leave_full_only_when_enough_labels_show_it_is_worse
    description: >
      In `tie` a simpler method is as good, in `few` 29 labels favour one, and `none` has no labels.
      In `won`, full is out, and bisg is simpler than the best and as good.
    model: study_methods
    config: {enabled: "{{ (project_name == 'onomast' and target.type == 'duckdb' and not var('onomast_method', none) and not var('onomast_model', none) and not var('onomast_rake_to', none)) | as_bool }}"}
    given:
      - input: ref('int_labels__read')
        rows: [{dataset: tie}, {dataset: few}, {dataset: none}, {dataset: won}, {dataset: won}]
      - input: ref('int_methods__compared')
        format: csv
        rows: |
          dataset,method,n,is_within_noise,is_simplest
          tie,bisg,500,true,true
          tie,full,500,true,false
          few,bisg,29,true,true
          few,full,29,false,false
          won,surname,30,false,false
          won,bisg,30,true,true
          won,full,30,false,false
          won,learned,30,true,false
    expect:
      rows:
        - {dataset: tie, method: full}
        - {dataset: few, method: full}
        - {dataset: none, method: full}
        - {dataset: won, method: bisg}

  - name: confusion_shares_are_weighted_and_empty_cells_are_kept
    description: Of a white weight of 4, 1 + 2 is guessed rightly. Nobody is Black, so that row has no shares.
    model: confusion
    config: &on_defaults
      enabled: "{{ (project_name == 'onomast' and target.type == 'duckdb' and var('onomast_pack', 'us') == 'us' and var('onomast_python_models', true) is true) | as_bool }}"
    given:
      - input: ref('ref_groups')
        rows: [{group_name: white}, {group_name: black}]
      - input: ref('int_probabilities__tallied')
        format: csv
        rows: |
          dataset,method,group_label,predicted_group,n,weight
          d,full,white,white,1,1
          d,full,white,white,4,2
          d,full,white,black,5,1
    expect:
      format: csv
      rows: |
        true_group,predicted_group,n,weight,share
        white,white,5,3,0.75
        white,black,5,1,0.25
        black,white,0,0,
        black,black,0,0,

  - name: calibration_pools_each_bin_by_weight_and_ends_at_one
    description: >
      Both tallies are in the first bin for Black, whose mean is (0.375 + 0.375) / 4. The third bin
      would end at 1.2.
    model: calibration
    config: *on_defaults
    overrides:
      macros: {onomast.groups: [white, black]}
      vars: {onomast_bin_width: 0.4}
    given:
      - input: ref('int_probabilities__tallied')
        format: csv
        rows: |
          dataset,method,group_label,n,weight,bin_white,weighted_p_white,bin_black,weighted_p_black
          d,full,white,2,3,3,2.625,1,0.375
          d,full,black,1,1,2,0.625,1,0.375
    expect:
      format: csv
      rows: |
        group_name,bin,bin_low,bin_high,n,n_observed,weight,mean_predicted,observed_share
        white,2,0.4,0.8,1,0,1,0.625,0
        white,3,0.8,1,2,2,3,0.875,1
        black,1,0,0.4,3,1,4,0.1875,0.25

  - name: rates_come_from_guesses_and_shares_from_probabilities
    description: >
      White has a weight of 4, of which 3 is found, among guesses that weigh 6, so F1 is 6 / 10. Its
      predicted share is (6 * 0.75 + 2 * 0.25) / 8. Its bins miss by 0.25 in opposite directions.
    model: classification
    config: *on_defaults
    given:
      - input: ref('confusion')
        format: csv
        rows: |
          dataset,method,true_group,predicted_group,n,weight
          d,full,white,white,10,3
          d,full,white,black,20,1
          d,full,black,white,30,3
          d,full,black,black,40,1
      - input: ref('calibration')
        format: csv
        rows: |
          dataset,method,group_name,weight,mean_predicted,observed_share
          d,full,white,6,0.75,0.5
          d,full,white,2,0.25,0.5
          d,full,black,6,0.25,0.5
          d,full,black,2,0.75,0.5
    expect:
      format: csv
      rows: |
        group_name,n,n_predicted,sensitivity,specificity,precision,f1,predicted_share,true_share,calibration_error
        white,30,40,0.75,0.25,0.5,0.6,0.625,0.5,0.25
        black,70,60,0.25,0.75,0.5,0.3333333333333333,0.375,0.5,0.25

  - name: another_tool_is_chosen_only_if_it_scores_everyone_and_clearly_wins
    description: >
      In `tie` the simplest method within noise is chosen, and its shares miss by (0.25 + 0.25) / 2.
      The tool wins in `lost`, but not in `gaps`, where it skipped a record.
    model: method_scores
    config: *on_defaults
    overrides:
      vars: {onomast_compare: [tool_]}
    given:
      - input: ref('int_methods__compared')
        format: csv
        rows: |
          dataset,method,n,log_loss_gap,is_within_noise,is_simplest
          tie,surname,100,0.5,false,false
          tie,geography,100,0.01,true,true
          tie,full,100,0,true,false
          tie,tool,100,-0.01,true,false
          lost,full,100,0,true,true
          lost,tool,100,-0.5,false,false
          gaps,full,100,0,true,true
          gaps,tool,99,-0.5,false,false
      - input: ref('classification')
        format: csv
        rows: |
          dataset,method,predicted_share,true_share,calibration_error
          tie,geography,0.5,0.75,0.25
          tie,geography,0.5,0.25,0.5
          tie,surname,1,1,0
          tie,full,1,1,0
          tie,tool,1,1,0
          lost,full,1,1,0
          lost,tool,1,1,0
          gaps,full,1,1,0
          gaps,tool,1,1,0
      - &ranked
        input: ref('int_probabilities__ranked')
        format: csv
        rows: |
          dataset,method,kind,group_name,other_group,n,n_other,auc,low,high,threshold,true_positive_rate,false_positive_rate
          tie,geography,overall,,,,,0.75,0.5,0.875,,,
          tie,geography,pair,white,black,75,25,0.625,0.25,0.9,,,
          tie,geography,curve,black,,25,,0.7,,,0.5,0.8,0.4
    expect:
      format: csv
      rows: |
        dataset,method,is_chosen,baseline_accuracy,share_error,calibration_error,hand_till_auc
        tie,surname,false,1,0,0,
        tie,geography,true,0.75,0.25,0.375,0.75
        tie,full,false,1,0,0,
        tie,tool,false,1,0,0,
        lost,full,false,1,0,0,
        lost,tool,true,1,0,0,
        gaps,full,true,1,0,0,
        gaps,tool,false,1,0,0,

  - name: pairwise_auc_holds_only_the_pairs
    model: pairwise_auc
    config: *on_defaults
    given: [*ranked]
    expect:
      rows:
        - {group_name: white, other_group: black, n: 75, n_other: 25, auc: 0.625, low: 0.25, high: 0.9}

  - name: roc_curves_holds_only_the_curves
    model: roc_curves
    config: *on_defaults
    given: [*ranked]
    expect:
      rows:
        - {group_name: black, threshold: 0.5, true_positive_rate: 0.8, false_positive_rate: 0.4, n: 25, auc: 0.7}
