seeds:
  - name: onomast_us_manifest
    description: The groups, levels of place, cleaning rules and sources of the pack `us`.
    columns:
      - {name: lines, description: "The pack's pack.json, with what its variants, such as `us4`, change."}
  - name: onomast_us_last_names
    description: People of each surname and group in the 2020 Census.
    columns: &packed
      - {name: lines, description: "Many rows of the pack's table, with ; between rows and | between cells."}
  - {name: onomast_us_first_names, description: People of each first name and group in the 2020 Census., columns: *packed}
  - {name: onomast_us_middle_names, description: Empty. The Census Bureau publishes no middle names., columns: *packed}
  - {name: onomast_us_spelling, description: The spelling model's weights., columns: *packed}
  - {name: onomast_us_places, description: Adults of each place and group in the 2020 Census., columns: *packed}
  - {name: onomast_us_place_aliases, description: "ZIPs that are no ZCTA, and names of states and counties.", columns: *packed}
  - {name: onomast_us_hispanic_races, description: Hispanic adults by race in the 2020 Census., columns: *packed}
