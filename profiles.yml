onomast:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('ONOMAST_DATABASE', 'onomast.duckdb') }}"
      threads: 2
      config_options:
        autoinstall_known_extensions: false
      settings:
        # Our joins have the small table on the right. Estimates for them are too rough to help.
        disabled_optimizers: join_order,build_side_probe_side
        # They take a third of the time of a large table, and save a fifth of its space.
        disabled_compression_methods: alp,alprd
        memory_limit: "{{ env_var('ONOMAST_MEMORY', '1400MB') }}"
