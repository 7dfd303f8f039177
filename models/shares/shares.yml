models:
  - name: int_cells__scored
    description: >
      One row per person in a cell that names several, such as "LI & JONES". It holds no names.
      `p_<group>` comes from `full`, or from the study's method if that is named and runs in SQL.
    columns:
      - {name: dataset, description: The record's dataset.}
      - {name: record_id, description: The record that the cell is in.}
      - {name: person, description: "The person's position in the cell, from 1."}
      - {name: n_people, description: The people in the cell.}
      - &p_white {name: p_white, description: &p "The probability of this group, from 0 to 1."}
      - &p_black {name: p_black, description: *p}
      - &p_hispanic {name: p_hispanic, description: *p}
      - &p_asian {name: p_asian, description: *p}
      - &p_aian {name: p_aian, description: *p}
      - &p_other {name: p_other, description: *p}

  - name: int_people__counted
    description: >
      One row per person of positive weight, without businesses: the record's columns, the person's
      own `p_<group>`, and how much they count under each rule.
    columns:
      - {name: person, description: "The person's position in the record, from 1."}
      - {name: n_in_case, description: "The people who share the case or, without one, the record."}
      - {name: n_in_cluster, description: The records that share the cluster; 1 without one.}
      - {name: portion_every_person, description: Always 1.}
      - {name: portion_every_case, description: One over `n_in_case`.}
      - {name: portion_first_named, description: "1 for the first person of a case, else 0."}
      - &dataset {name: dataset, description: The input that the record came from.}
      - {name: record_id, description: "The user's key or, with none, the position in the dataset from 1."}
      - {name: record_position, description: "What orders the dataset: the position or, in a warehouse, the key."}
      - {name: method, description: The method that the dataset's results rest on.}
      - {name: case_id, description: Shared by the parties to one sale or case.}
      - {name: cluster, description: Shared by the rows of one person.}
      - {name: place_id, description: "The finest place that matched, as in ref_places; null if none did."}
      - {name: weight, description: How many people the record stands for; 1 unless named.}
      - {name: group_label, description: The slug of the group; null unless the answers settle it.}
      - {name: race_label, description: The slug of the recorded race; null if none is.}
      - {name: is_hispanic, description: The recorded ethnicity; null if none is.}
      - {name: has_label, description: "Whether the record can judge or fit a method: its group is known, it is a person with weight, and its dataset reveals the group of more than Hispanics."}
      - *p_white
      - *p_black
      - *p_hispanic
      - *p_asian
      - *p_aian
      - *p_other
      - {name: p_geography_white, description: &p_geography "The probability of this group by `geography`."}
      - {name: p_geography_black, description: *p_geography}
      - {name: p_geography_hispanic, description: *p_geography}
      - {name: p_geography_asian, description: *p_geography}
      - {name: p_geography_aian, description: *p_geography}
      - {name: p_geography_other, description: *p_geography}
      - {name: p_after_place_white, description: &p_after_place "The probability by `full` from the place alone."}
      - {name: p_after_place_black, description: *p_after_place}
      - {name: p_after_place_hispanic, description: *p_after_place}
      - {name: p_after_place_asian, description: *p_after_place}
      - {name: p_after_place_aian, description: *p_after_place}
      - {name: p_after_place_other, description: *p_after_place}

  - name: int_shares__tallied
    description: One row per dataset, counting rule and group, with the sums behind each estimator.
    columns:
      - {name: own_benchmark, description: The name of the default benchmark.}
      - {name: own_benchmark_share, description: The group's share in it.}
      - {name: n_expected, description: "Labelled members plus the others' probabilities, unweighted."}
      - {name: n_labelled, description: "Labelled members, unweighted; null without labels."}
      - {name: weighting_share, description: The mean probability.}
      - {name: filled_share, description: "The same, with recorded groups in place of probabilities."}
      - {name: labelled_share, description: The share among labelled people; null without any.}
      - {name: n_effective, description: Kish's effective number of independent people.}
      - {name: n_effective_labelled, description: The same for labelled people.}
      - *dataset
      - &rule {name: rule, description: "`every_person` and, where some case has several people, `every_case` (they share one count) and `first_named`."}
      - &group_name {name: group_name, description: The group's slug.}

  - name: int_shares__corrected
    description: One row per dataset, counting rule and group, from the estimator `combined`.
    columns:
      - {name: share, description: The share once the mix of names and the labels have corrected it.}
      - {name: n_effective, description: The size of a labelled random sample that would be as precise.}
      - {name: labels_to_halve, description: As in `group_shares`.}
      - *dataset
      - *rule
      - *group_name

  - name: group_shares
    description: >
      One row per dataset, estimator, counting rule, benchmark and group: the group's share of the
      people in the records, beside its share of a reference population. Businesses are left out.
    config:
      contract: {enforced: "{{ (target.type == 'duckdb') | as_bool }}"}
    columns:
      - {name: dataset, data_type: varchar, description: The input that the records came from.}
      - name: estimator
        data_type: varchar
        description: >
          `combined` (corrected by labels and by the mix of names; needs Python models), `weighting`
          (the mean probability) or `labels_only`.
      - name: rule
        data_type: varchar
        description: >
          `every_person` and, where some case has several people, `every_case` (they share one
          count) and `first_named`.
      - name: benchmark
        data_type: varchar
        description: >
          The name of a benchmark given by the user. Otherwise `residents` of each record's own
          place or, if no record has one, the pack's `whole_population`.
      - {name: group_name, data_type: varchar, description: The group's slug.}
      - {name: share, data_type: double, description: "The group's share, from 0 to 1."}
      - name: low
        data_type: double
        description: >
          The lower end of a 95% interval. It covers sampling and, for `combined`, error in the
          probabilities.
      - {name: high, data_type: double, description: The upper end of that interval.}
      - {name: benchmark_share, data_type: double, description: The group's share of the benchmark.}
      - {name: ratio, data_type: double, description: "`share` over `benchmark_share`; null if that is 0."}
      - {name: ratio_low, data_type: double, description: The same ratio for `low`.}
      - {name: ratio_high, data_type: double, description: The same ratio for `high`.}
      - name: rule_difference
        data_type: double
        description: The group's largest share under any rule, less its smallest.
      - name: n_expected
        data_type: double
        description: >
          The group's count under the rule, unweighted: its labelled people, plus the sum of the
          other people's probabilities.
      - name: n_used
        data_type: double
        description: The people whom the figure rests on, which for `labels_only` is the labelled ones.
      - name: labels_to_halve
        data_type: bigint
        description: >
          How many more labels, drawn at random, would halve the interval of `combined`; null if no
          number would.
      - name: is_recommended
        data_type: boolean
        description: True for `combined`, under every rule and benchmark.

unit_tests:
  - name: shares_get_wilsons_interval_and_a_ratio_to_their_benchmark
    description: >
      With z = 2 and 16 people, a share of 0.25 runs from 0.125 / 1.25 to 0.625 / 1.25. With 4 people, a share
      of 0 still reaches 0.5. A benchmark of 0 gives no ratio.
    model: group_shares
    config:
      enabled: "{{ (project_name == 'onomast' and target.type == 'duckdb' and var('onomast_pack', 'us') == 'us' and var('onomast_python_models', true) is true) | as_bool }}"
    overrides:
      macros: {onomast.z: 2, onomast.benchmark_rows: []}
    given:
      - input: ref('int_shares__tallied')
        format: csv
        rows: |
          dataset,rule,group_name,weighting_share,n_effective,n_expected,labelled_share,n_effective_labelled,n_labelled,own_benchmark,own_benchmark_share
          d,every_person,white,0.25,16,5,0,4,0,residents,0.5
          d,every_case,white,0.75,16,12,,,,residents,0.5
          d,every_person,black,0.75,16,15,,,,residents,0
      - input: ref('int_shares__corrected')
        rows:
          - {dataset: d, rule: every_person, group_name: white, share: 1, n_effective: 4, labels_to_halve: 30}
    expect:
      format: csv
      rows: |
        estimator,rule,group_name,share,low,high,ratio,ratio_low,ratio_high,rule_difference,n_used,labels_to_halve,is_recommended
        weighting,every_person,white,0.25,0.1,0.5,0.5,0.2,1,0.5,5,,false
        weighting,every_case,white,0.75,0.5,0.9,1.5,1,1.8,0.5,12,,false
        weighting,every_person,black,0.75,0.5,0.9,,,,0,15,,false
        labels_only,every_person,white,0,0,0.5,0,0,1,0,0,,false
        combined,every_person,white,1,0.5,1,2,1,2,0,5,30,true
