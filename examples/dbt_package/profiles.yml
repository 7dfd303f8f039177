housing_court:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: housing_court.duckdb
      threads: 2
