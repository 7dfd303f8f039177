unit_tests:
  - name: a_rate_gets_wilsons_interval_for_as_many_people_as_its_variance_allows
    description: >
      With z = 2 and 16 people, 0.25 runs from 0.125 / 1.25 to 0.625 / 1.25. The rate 0.75 has 100 people but
      the variance of 16, 0.75 * 0.25 / 16. `combined` counts people, so Black is the reference.
    model: disparities
    config: &on_defaults
      enabled: "{{ (project_name == 'onomast' and target.type == 'duckdb' and var('onomast_pack', 'us') == 'us' and var('onomast_python_models', true) is true) | as_bool }}"
    overrides: &plain
      macros:
        onomast.z: 2
        onomast.pack: {groups: [{slug: white}, {slug: black}, {slug: asian}]}
      vars: {onomast_outcomes: [y], onomast_controls: [], onomast_reference: null, onomast_min_cell: 11}
    given:
      - {input: ref('int_records__scored'), rows: []}
      - {input: ref('int_values__read'), rows: []}
      - {input: ref('int_disparities__modelled'), rows: []}
      - input: ref('int_disparities__weighted')
        format: csv
        rows: |
          dataset,column_id,level,estimator,group_name,estimate,variance,n_effective,n_used
          d,outcome_1,yes,weighting,white,0,0,4,60
          d,outcome_1,yes,weighting,black,0.25,0,16,50
      - input: ref('int_disparities__combined')
        format: csv
        rows: |
          dataset,column_id,level,estimator,group_name,estimate,variance,n_effective,n_used
          d,outcome_1,yes,combined,white,0.75,0.01171875,100,10
          d,outcome_1,yes,combined,black,0.25,0,16,100
    expect:
      format: csv
      rows: |
        estimator,group_name,low,high,reference_group,gap,ratio,n_expected,is_recommended,is_suppressed
        weighting,white,0,0.5,black,-0.25,0,10,false,true
        weighting,black,0.1,0.5,black,0,1,100,false,false
        combined,white,0.5,0.9,black,0.5,3,10,true,true
        combined,black,0.1,0.5,black,0,1,100,true,false

  - name: a_gap_joins_the_reaches_of_two_means_by_their_correlation
    description: >
      A mean reaches 2 + 4 / (n - 1) times its error, so 3 for white, 4 for Black and 6 for Asian. The
      independent gap reaches sqrt(3 * 3 + 4 * 4), and the perfectly correlated one 6 - 3.
    model: disparities
    config: *on_defaults
    overrides: *plain
    given:
      - {input: ref('int_records__scored'), rows: []}
      - {input: ref('int_values__read'), rows: []}
      - {input: ref('int_disparities__modelled'), rows: []}
      - input: ref('int_disparities__weighted')
        rows: []
      - input: ref('int_disparities__combined')
        format: csv
        rows: |
          dataset,column_id,estimator,group_name,estimate,variance,n_effective,n_used,c_white
          d,outcome_1,combined,white,16,1,5,50,1
          d,outcome_1,combined,black,24,1,3,30,0
          d,outcome_1,combined,asian,8,4,5,20,2
    expect:
      format: csv
      rows: |
        group_name,low,high,standard_error,gap,gap_low,gap_high,ratio
        white,13,19,1,0,0,0,1
        black,20,28,1,8,3,13,1.5
        asian,2,14,2,-8,-11,-5,0.5
