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

  - name: int_shares__corrected
    description: One row per dataset, counting rule and group, from the estimator `combined`.
    columns:
      - {name: share, description: The share once the mix of names and the labels have corrected it.}
      - {name: n_effective, description: The size of a labelled random sample that would be as precise.}
      - {name: labels_to_halve, description: As in `group_shares`.}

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
