unit_tests:
  - name: match_rates_count_people_by_surname_and_by_place
    description: Four people and a business. An unlisted surname is not found, whatever follows it.
    model: match_rates
    config: &on_defaults
      enabled: "{{ (project_name == 'onomast' and target.type == 'duckdb' and var('onomast_pack', 'us') == 'us' and var('onomast_python_models', true) is true) | as_bool }}"
    given:
      - input: ref('int_records__scored')
        format: csv
        rows: |
          dataset,name_match,place_match,is_business
          d,last+first,zip,false
          d,last,zip,false
          d,last_unlisted+first,zip,false
          d,none,none,false
          d,none,zip,true
    expect:
      format: csv
      rows: |
        evidence,matched_on,is_found,n,share
        name,last,true,2,0.5
        name,last_unlisted,false,1,0.25
        name,none,false,1,0.25
        place,zip,true,3,0.75
        place,none,false,1,0.25

  - name: a_race_without_an_ethnicity_is_only_partly_recorded
    description: >
      White expects 1 + 0.75 + 0.5 people, of whom 1 + 0.75 * 0.75 are recorded. Hispanic counts as
      recorded by ethnicity alone. A dataset with no people still has its rows.
    model: audit_coverage
    config: *on_defaults
    overrides:
      macros:
        onomast.pack: {groups: [{slug: white}, {slug: hispanic}], ethnicity: hispanic}
    given:
      - input: ref('audit_records')
        rows: [{dataset: d}, {dataset: empty}]
      - input: ref('ref_groups')
        rows: [{group_name: white}, {group_name: hispanic}]
      - input: ref('int_records__labelled')
        rows:
          - {dataset: d, group_label: white, has_label: true}
          - {dataset: d, group_label: hispanic, has_label: false}
      - input: ref('completed_records')
        format: csv
        rows: |
          dataset,race_source,ethnicity_source,p_white,p_hispanic,is_business
          d,recorded,recorded,1,0,false
          d,recorded,imputed,0.75,0.25,false
          d,imputed,imputed,0.5,0.5,false
          d,imputed,recorded,0,1,false
          d,imputed,imputed,0.5,0.5,true
    expect:
      format: csv
      rows: |
        dataset,group_name,n_expected,n_recorded,n_labelled
        d,white,2.25,1.5625,1
        d,hispanic,1.75,1,0
        empty,white,0,0,0
        empty,hispanic,0,0,0

  - name: verdicts_follow_margins_coverage_and_likeness
    description: >
      Among the 1,024 labels of `own`, white is calibrated, Black is predicted as 48 + 256 against
      256, and Asian has 8. `far` borrows those labels from a distance of 0.5, and `none` has none.
      Black is published though miscounted, since the labels correct its figures.
    model: verdicts
    config: *on_defaults
    overrides:
      macros:
        onomast.thresholds: {min_labels: 500, min_group_labels: 30, min_name_match: 0.6, min_place_match: 0.7}
      vars: {onomast_min_cell: 11}
    given:
      - input: ref('audit_coverage')
        format: csv
        rows: |
          dataset,group_name,n_expected,n_recorded
          own,white,5000,512
          own,black,2500,256
          own,asian,80,8
          far,white,5000,0
          none,white,5000,0
          none,black,500,0
      - input: ref('audit_records')
        rows:
          - {dataset: own, name_match_rate: 1, place_match_rate: 1}
          - {dataset: far, name_match_rate: 1, place_match_rate: 1}
          - {dataset: none, name_match_rate: 1, place_match_rate: 1}
      - input: ref('int_groups__judged')
        format: csv
        rows: |
          dataset,group_name,share_margin,outcome_margin,advice
          own,white,0.02,0.05,.
          own,black,0.04,0.1,.
          own,asian,0.1,0.6,.
          far,white,0.1,0.1,.
          none,white,0.1,0.1,.
          none,black,0.8,0.1,.
      - input: ref('int_labels__likened')
        rows: [{dataset: own, voucher: own, distance: 0}, {dataset: far, voucher: own, distance: 0.5}]
      - input: ref('calibration')
        format: csv
        rows: |
          dataset,method,group_name,bin,n,n_observed,mean_predicted,observed_share
          own,full,white,1,512,64,0.125,0.125
          own,full,white,5,512,448,0.875,0.875
          own,bisg,white,5,1024,512,1,0.5
          own,full,black,1,768,48,0.0625,0.0625
          own,full,black,5,256,208,1,0.8125
          own,full,asian,1,1024,8,0.0078125,0.0078125
    expect:
      format: csv
      rows: |
        dataset,group_name,verdict,judged_on,n_labels,share_error,calibration_error,reason
        own,white,publish,own,512,0,0,"Labels correct its figures, and imputing leaves its total within 2%."
        own,black,publish,own,256,0.1875,0.1875,"Labels correct its figures, and imputing leaves its total within 4%."
        own,asian,withhold,own,8,0,0,Imputing leaves an outcome of this group uncertain by 60% of its standard deviation.
        far,white,caution,own,512,0,0,"The labelled records differ from the unlabelled ones in names or places (by 50%), so what they show may not carry over. Judged on the labels in ""own""."
        none,white,caution,,0,,,"No record is fully labelled, so nothing tests the estimates here.."
        none,black,withhold,,0,,,Imputing leaves the size of this group uncertain by 80%.
