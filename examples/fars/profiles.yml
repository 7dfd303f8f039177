fars:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: fars.duckdb
      config_options:
        autoinstall_known_extensions: false
