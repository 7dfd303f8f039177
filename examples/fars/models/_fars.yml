models:
  - name: stg_fars__people
    description: One row per person in a fatal crash, ready for `onomast run --pack us4`.
    columns:
      - name: person_id
        description: Year, case, vehicle and person numbers.
        data_tests: [unique, not_null]
      - {name: crash_id, description: Year and case number.}
      - {name: crash_year, description: From the name of the file's folder.}
      - {name: state, description: Two-digit FIPS code of the crash.}
      - {name: county, description: "Five-digit FIPS code of the crash, not of the home. Null if unknown, and in the Virgin Islands."}
      - {name: age, description: Years. Null if unknown.}
      - {name: sex, description: F or M. Null if unknown.}
      - {name: person_type, description: "Driver, passenger, pedestrian, cyclist or other. Null if unknown."}
      - {name: crash_hour, description: 0 to 23. Null if unknown.}
      - {name: was_drinking, description: As the police reported it. Null if they did not.}
      - {name: is_dead, description: Only the dead have a recorded race.}
      - name: race_ethnicity
        description: Hispanic whatever the race, and otherwise the race. Null if not recorded.
        data_tests:
          - accepted_values:
              arguments: {values: [white, black, hispanic, other]}
      - {name: has_unknown_origin, description: The label is a race whose Hispanic origin was not recorded.}

  - name: label_coverage
    description: One row per year. How many people have a label, and how many of those may be Hispanic.
    columns:
      - {name: crash_year, description: The year.}
      - {name: n_people, description: Everyone in a fatal crash.}
      - {name: n_dead, description: Those who died.}
      - {name: n_labelled, description: Those with a race or Hispanic origin.}
      - {name: n_unknown_origin, description: Those labelled by race alone.}
