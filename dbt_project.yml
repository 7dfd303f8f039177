name: onomast
version: "0.2.0"
config-version: 2
require-dbt-version: [">=1.11.0", "<1.12.0"]
profile: onomast

model-paths: [models, python_models]
test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

# Defaults for every var are in macros/settings.sql, where users' own models see them too.
models:
  onomast:
    +schema: onomast
    +materialized: table
    +pre-hook: "{{ onomast.session_settings() }}"
    +post-hook: "{{ onomast.gather_statistics(this) if model.config.materialized != 'view' }}"
    staging:
      +materialized: view

seeds:
  onomast:
    +schema: onomast
    us:
      +column_types:
        lines: "{{ 'string' if target is defined and target.type == 'spark' else 'text' }}"

# In a user's project, dbt would aim these at any model of theirs that bears the same name as ours.
data_tests:
  onomast:
    +enabled: "{{ (target is defined and target.profile_name == 'onomast') | as_bool }}"
