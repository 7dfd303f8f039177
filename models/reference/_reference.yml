models:
  - name: ref_groups
    description: One row per group that gets a probability.
    columns:
      - {name: group_name, description: "The slug, as in p_<slug>.", data_tests: [unique, not_null]}
      - {name: display_name, description: The name to show.}
      - {name: position, description: "The order in the pack, from 1."}

  - name: ref_name_counts
    description: One row per kind of name and cleaned name, with its bearers in each group.
    columns:
      - &kind {name: kind, description: "`last`, `first` or `middle`."}
      - &name_key {name: name_key, description: "The name in capitals, without accents or spaces; * for all unlisted names."}
      - &n_white {name: n_white, description: &count The people of this group.}
      - &n_black {name: n_black, description: *count}
      - &n_hispanic {name: n_hispanic, description: *count}
      - &n_asian {name: n_asian, description: *count}
      - &n_aian {name: n_aian, description: *count}
      - &n_other {name: n_other, description: *count}
      - {name: n_full_white, description: &full_count The count that the method `full` uses.}
      - {name: n_full_black, description: *full_count}
      - {name: n_full_hispanic, description: *full_count}
      - {name: n_full_asian, description: *full_count}
      - {name: n_full_aian, description: *full_count}
      - {name: n_full_other, description: *full_count}
      - &female_share {name: female_share, description: "The share of its bearers who are female, from 0 to 1; null if unknown."}

  - name: ref_names
    description: >
      One row per kind of name and cleaned name, with log Pr(name | group) as it stands in the pack
      (ll_textbook_<group>) and smoothed (ll_<group>).
    columns: &names
      - *kind
      - *name_key
      - &n_people {name: n_people, description: The count in all groups.}
      - *female_share
      - {name: ll_textbook_white, description: &textbook "log Pr(name | group), as in the pack; null for a name that only `full` knows."}
      - {name: ll_textbook_black, description: *textbook}
      - {name: ll_textbook_hispanic, description: *textbook}
      - {name: ll_textbook_asian, description: *textbook}
      - {name: ll_textbook_aian, description: *textbook}
      - {name: ll_textbook_other, description: *textbook}
      - &ll_white {name: ll_white, description: &smoothed "The log likelihood of the name, or letters, in this group."}
      - &ll_black {name: ll_black, description: *smoothed}
      - &ll_hispanic {name: ll_hispanic, description: *smoothed}
      - &ll_asian {name: ll_asian, description: *smoothed}
      - &ll_aian {name: ll_aian, description: *smoothed}
      - &ll_other {name: ll_other, description: *smoothed}

  - name: ref_unlisted_names
    description: The rows of ref_names for unlisted names, one per kind.
    columns: *names

  - name: ref_common_surnames
    description: One row per surname common enough to be half of two that were run together.
    columns: [*name_key, *n_people]

  - name: ref_surname_odds
    description: One row per listed name, for telling SMITH JOHN from JOHN SMITH. Empty if the pack has no first names.
    columns:
      - *name_key
      - {name: odds, description: How much likelier the word is to be a surname than a first name.}

  - name: ref_spelling
    description: >
      One row per kind and run of letters. ll_<group> is the spelling model's weight for it, plus
      those for the shorter runs with which it starts.
    columns:
      - {name: kind, description: "`last` or `first`."}
      - {name: gram, description: "Up to four characters; ^ and $ mark the ends of the name."}
      - *ll_white
      - *ll_black
      - *ll_hispanic
      - *ll_asian
      - *ll_aian
      - *ll_other

  - name: ref_place_counts
    description: One row per place, with its people in each of the pack's unmerged groups as n_<group>.
    columns: &places
      - &place_id {name: place_id, description: "level:code; null for the whole country."}
      - &place_level {name: place_level, description: "A level of the pack, or `none` for the whole country."}
      - &code {name: code, description: The place's code as the pack spells it.}
      - {name: parent_id, description: The next wider place; null for the widest.}
      - *n_white
      - *n_black
      - *n_hispanic
      - *n_asian
      - *n_aian
      - *n_other

  - name: ref_places
    description: One row per place, with its people in each group of ref_groups as n_<group>.
    columns: *places

  - name: ref_nation
    description: >
      One row: the whole country's n_<group> and share_<group>, and the log share of each group in
      the surname table (log_surname_prior_<group>).
    columns:
      - *n_people
      - *n_white
      - *n_black
      - *n_hispanic
      - *n_asian
      - *n_aian
      - *n_other
      - {name: share_white, description: &share_of This group's share of the country.}
      - {name: share_black, description: *share_of}
      - {name: share_hispanic, description: *share_of}
      - {name: share_asian, description: *share_of}
      - {name: share_aian, description: *share_of}
      - {name: share_other, description: *share_of}
      - {name: log_surname_prior_white, description: &surname_prior The log of this group's share of the surname table.}
      - {name: log_surname_prior_black, description: *surname_prior}
      - {name: log_surname_prior_hispanic, description: *surname_prior}
      - {name: log_surname_prior_asian, description: *surname_prior}
      - {name: log_surname_prior_aian, description: *surname_prior}
      - {name: log_surname_prior_other, description: *surname_prior}

  - name: ref_place_priors
    description: >
      One row per place with people, and one for the country, with log Pr(group | place) as it
      stands in the pack (log_textbook_<group>) and smoothed (log_prior_<group>).
    columns:
      - *place_id
      - *place_level
      - *code
      - &parent_code {name: parent_code, description: The code of the wider place.}
      - &has_shared_surnames {name: has_shared_surnames, description: Whether the place is in the region of the pack's `shared_surnames`.}
      - &log_textbook_white {name: log_textbook_white, description: &textbook_prior "log Pr(group | place), as in the pack."}
      - &log_textbook_black {name: log_textbook_black, description: *textbook_prior}
      - &log_textbook_hispanic {name: log_textbook_hispanic, description: *textbook_prior}
      - &log_textbook_asian {name: log_textbook_asian, description: *textbook_prior}
      - &log_textbook_aian {name: log_textbook_aian, description: *textbook_prior}
      - &log_textbook_other {name: log_textbook_other, description: *textbook_prior}
      - &log_prior_white {name: log_prior_white, description: &prior "log Pr(group | place), smoothed."}
      - &log_prior_black {name: log_prior_black, description: *prior}
      - &log_prior_hispanic {name: log_prior_hispanic, description: *prior}
      - &log_prior_asian {name: log_prior_asian, description: *prior}
      - &log_prior_aian {name: log_prior_aian, description: *prior}
      - &log_prior_other {name: log_prior_other, description: *prior}

  - name: ref_place_lookups
    description: One row per level and spelling of a place, with that place's row of ref_place_priors.
    columns:
      - {name: lookup_level, description: "The level at which the spelling is used; ~ for the country."}
      - {name: lookup_key, description: "The code or alias, without punctuation or leading zeros."}
      - {name: is_alias, description: Whether the spelling is other than the place's own code.}
      - *place_id
      - *place_level
      - *code
      - *parent_code
      - {name: level_position, description: "The rank of place_level, finest first."}
      - *has_shared_surnames
      - *log_textbook_white
      - *log_textbook_black
      - *log_textbook_hispanic
      - *log_textbook_asian
      - *log_textbook_aian
      - *log_textbook_other
      - *log_prior_white
      - *log_prior_black
      - *log_prior_hispanic
      - *log_prior_asian
      - *log_prior_aian
      - *log_prior_other

  - name: ref_hispanic_races
    description: Pr(race | Hispanic) as census_<race>, for the country and, if the pack has local counts, for each place.
    columns:
      - {name: place_id, description: "level:code; nation:all for the country."}
      - {name: census_white, description: &census The share of Hispanics of this race.}
      - {name: census_black, description: *census}
      - {name: census_asian, description: *census}
      - {name: census_aian, description: *census}
      - {name: census_other, description: *census}

  - name: ref_name_matches
    description: One row per way in which a record's three names may be found, with its text.
    columns:
      - {name: last_found, description: &found "0 for no name, 1 if listed, 2 if a part is, 3 if unlisted; -1 for a business."}
      - {name: first_found, description: *found}
      - {name: middle_found, description: *found}
      - {name: name_match, description: "The text, such as last+first_unlisted."}

  - name: ref_label_spellings
    description: One row per way of writing a label that the pack knows, and its meaning.
    columns:
      - {name: label_key, description: "The spelling, without case, spaces or punctuation."}
      - {name: race_label, description: "The race that it gives, if any."}
      - {name: is_hispanic, description: "The ethnicity that it gives, if any."}
      - {name: question, description: "What it answers: race, ethnicity or any."}
      - {name: precedence, description: "Of two meanings for one spelling, the lower wins."}
      - {name: target, description: "Its meaning, as `--label` takes it."}
      - {name: is_suggested, description: Whether an unknown value may be likened to it.}

  - name: ref_intake_queries
    description: One row per compiled query that inspects a table. Only the command and the API build it.
    columns:
      - {name: query_name, description: What the query gives.}
      - {name: roles, description: "The columns that the view `records` must have, with spaces between."}
      - {name: preference, description: Lower is leaner.}
      - {name: query_text, description: The SQL.}

  - name: ref_scoring_queries
    description: One row per compiled form of the scoring macro. Only the command and the API build it.
    columns:
      - {name: method, description: The method.}
      - {name: roles, description: "The columns that the view `records` must have, with spaces between."}
      - {name: has_steps, description: Whether it gives the probabilities after each step.}
      - {name: preference, description: Lower is leaner.}
      - {name: ctes, description: "The SQL, which ends in the CTE `posteriors`."}
      - {name: added_columns, description: "What imputing adds, as JSON: each name, with its column in `posteriors`."}
      - {name: explained_columns, description: The same with the probabilities after each step.}
      - {name: evidence_columns, description: "A select list for is_business, place_id and person_hash."}

unit_tests:
  - name: empty_places_get_no_prior
    description: ln(8/8) = 0, and the country's zero gives -150 - ln 5.
    model: ref_place_priors
    config:
      enabled: "{{ (project_name == 'onomast' and target.type == 'duckdb' and var('onomast_pack', 'us') == 'us') | as_bool }}"
    overrides:
      macros:
        onomast.pack: {groups: [{slug: white}, {slug: black}], levels: [], smoothing: {}}
    given:
      - input: ref('ref_place_counts')
        rows:
          - {place_id: "zip:1", place_level: zip, n_white: 8, n_black: 0}
          - {place_id: "zip:2", place_level: zip, n_white: 0, n_black: 0}
      - input: ref('ref_nation')
        rows:
          - {n_white: 0, n_black: 5, n_people: 5}
    expect:
      rows:
        - {place_id: "zip:1", place_level: zip, log_textbook_white: 0}
        - {place_id: null, place_level: none, log_textbook_white: -151.6094379124341}
