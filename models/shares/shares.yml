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
      One row per estimator and person of positive weight, without businesses: the person's own
      `p_<group>`, and how much they count under each rule.
    columns:
      - &dataset {name: dataset, description: The input that the record came from.}
      - &estimator {name: estimator, description: "`combined` or `weighting`."}
      - {name: record_id, description: "The user's key or, with none, the position in the dataset from 1."}
      - {name: person, description: "The person's position in the record, from 1."}
      - {name: n_in_case, description: "The people who share the case or, without one, the record."}
      - {name: n_in_cluster, description: The records that share the cluster; 1 without one.}
      - {name: portion_every_person, description: Always 1.}
      - {name: portion_every_case, description: One over `n_in_case`.}
      - {name: portion_first_named, description: "1 for the first person of a case, else 0."}
      - {name: place_id, description: "The finest place that matched, as in ref_places; null if none did."}
      - {name: weight, description: How many people the record stands for; 1 unless named.}
      - {name: group_label, description: The slug of the group; null unless the answers settle it.}
      - {name: has_label, description: "Whether the person counts for `labels_only`; only on the rows of `weighting`."}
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
      - {name: doubt_white, description: &doubt "p (1 - p) for this group, before the tilt."}
      - {name: doubt_black, description: *doubt}
      - {name: doubt_hispanic, description: *doubt}
      - {name: doubt_asian, description: *doubt}
      - {name: doubt_aian, description: *doubt}
      - {name: doubt_other, description: *doubt}

  - name: int_shares__tallied
    description: One row per dataset, estimator, counting rule and group, with the share and its precision.
    columns:
      - *dataset
      - *estimator
      - {name: rule, description: As in `group_shares`.}
      - {name: group_name, description: The group's slug.}
      - {name: own_benchmark, description: The name of the default benchmark.}
      - {name: own_benchmark_share, description: The group's share in it.}
      - {name: share, description: The mean probability.}
      - {name: n_used, description: "The sum of the probabilities, unweighted."}
      - {name: n_effective, description: The size of a labelled random sample that would be as precise.}
      - {name: imputation_variance, description: The part of the share's variance that labels would remove.}
      - {name: labels_to_halve, description: As in `group_shares`.}
      - {name: n_labelled, description: "On the rows of `weighting`: labelled members, unweighted; null without labels."}
      - {name: labelled_share, description: The share among those labelled people.}
      - {name: n_effective_labelled, description: Kish's effective number of them.}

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
          `combined` (corrected by labels and by the mix of names), `weighting`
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
          The group's count under the rule by `combined`, unweighted. The same for every estimator.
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
          dataset,estimator,rule,group_name,share,n_effective,n_used,labels_to_halve,labelled_share,n_effective_labelled,n_labelled,own_benchmark,own_benchmark_share
          d,weighting,every_person,white,0.25,16,4,,0,4,0,residents,0.5
          d,weighting,every_case,white,0.75,16,9,,,,,residents,0.5
          d,combined,every_person,white,1,4,5,30,,,,residents,0.5
          d,combined,every_case,white,1,4,12,,,,,residents,0.5
          d,combined,every_person,black,0.75,16,15,,,,,residents,0
    expect:
      format: csv
      rows: |
        estimator,rule,group_name,share,low,high,ratio,ratio_low,ratio_high,rule_difference,n_used,labels_to_halve,is_recommended
        weighting,every_person,white,0.25,0.1,0.5,0.5,0.2,1,0.5,5,,false
        weighting,every_case,white,0.75,0.5,0.9,1.5,1,1.8,0.5,12,,false
        combined,every_person,black,0.75,0.5,0.9,,,,0,15,,true
        combined,every_case,white,1,0.5,1,2,1,2,0,12,,true
        labels_only,every_person,white,0,0,0.5,0,0,1,0,0,,false
        combined,every_person,white,1,0.5,1,2,1,2,0,5,30,true
