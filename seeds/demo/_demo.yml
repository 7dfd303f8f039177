seeds:
  - name: onomast_demo_records
    description: >
      Generated court records, which `dbt build` studies until `onomast_relation` names yours.
      No real person is in them. `scripts/build_demo_seed.py` makes them.
    columns:
      - {name: first_name, description: Drawn from the pack's first names for the person's group.}
      - {name: middle_name, description: Drawn likewise; often an initial or blank.}
      - {name: last_name, description: "Drawn likewise, with suffixes, compounds, typos and firms."}
      - {name: zip, description: "A Pennsylvania ZIP or ZIP+4, or blank."}
      - {name: race, description: As a court would record it; mostly blank in `evictions`.}
      - {name: ethnicity, description: Blank in `criminal`; mostly blank in `evictions`.}
      - {name: evicted, description: "yes or no, with a planted gap; only in `evictions`."}
      - {name: dataset, description: "small, criminal or evictions."}
