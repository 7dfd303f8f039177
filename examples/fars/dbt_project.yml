name: fars
version: "1.0.0"
config-version: 2
profile: fars

flags:
  send_anonymous_usage_stats: false

vars:
  # Holds a folder for each year, such as 2018 or FARS2018NationalCSV.
  fars_folder: mock
