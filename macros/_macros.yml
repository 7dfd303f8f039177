macros:
  - name: impute
    description: >
      A query for a relation's own columns, then p_<group>, name_match and place_match. Name its
      columns by role, as in last_name='surname', zip='home_zip'. With no role named, it uses the
      columns that bear a role's name.
    arguments:
      - {name: relation, type: any, description: "A ref, a source, or a query in brackets."}
      - {name: method, type: string, description: "full (the default), surname, geography, bisg or bifsg."}
      - {name: explain, type: bool, description: Whether to add the probabilities after each step.}
      - {name: assume, type: any, description: "One place for the records that have none, as in 'county=12011'."}

  - name: disparities
    description: >
      A query for the recommended rows of the table `disparities`, for any relation. Name its columns
      by role, as for `impute`; labels, weight, cluster, case_id and dataset are roles too.
    arguments:
      - &relation {name: relation, type: any, description: "A ref, a source, or a query in brackets."}
      - {name: outcome, type: any, description: "A column, or a list of them."}
      - {name: control, type: any, description: "A column to adjust for, or a list of them."}
      - {name: by, type: any, description: "A column whose values are strata, or a list of them to cross."}
      - {name: reference, type: string, description: "The group that gaps are taken to; by default the largest."}

  - name: group_shares
    description: A query for the recommended rows of the table `group_shares`, with roles as for `disparities`.
    arguments:
      - *relation
      - {name: outcome, type: any, description: "A column by which labels go missing, or a list of them."}

  - name: groups
    description: The slugs of the pack's groups, as in p_<group>. The list is empty while dbt parses.

  - name: load_seed
    description: Inserts a seed's rows, with their quotes escaped on every engine.
    arguments:
      - {name: model, type: any, description: The seed's node.}
      - {name: rows, type: any, description: Its agate table.}

  # A new engine overrides whichever of these it spells differently.
  - name: type_double
    description: The type of a 64-bit float.
  - name: floored_exp
    description: exp(x), or 0 where that would underflow.
    arguments: [{name: x, type: string, description: SQL for a number.}]
  - name: literal
    description: Any text as a string literal.
    arguments: [{name: text, type: any, description: The text itself.}]
  - name: identifier
    description: Any header as a column's name.
    arguments: [{name: name, type: any, description: The header itself.}]
  - name: upper
    description: Text in upper case, in every script. Engines override `change_case`, as for `lower`.
    arguments: [&text {name: text, type: string, description: SQL for some text.}]
  - name: matches
    description: Whether a pattern occurs in the text.
    arguments:
      - *text
      - &pattern {name: pattern, type: string, description: A regular expression with no backslash or lookaround.}
  - name: substitute
    description: The text with every match of a pattern replaced.
    arguments: [*text, *pattern, {name: replacement, type: string, description: $1 is the first bracket.}]
  - name: each_piece
    description: In a select list, one row for each piece of the text.
    arguments: [*text, {name: separator, type: string, description: SQL for what stands between pieces.}]
  - name: each_integer
    description: In a select list, one row for each integer of a range that is not empty.
    arguments:
      - {name: low, type: any, description: SQL for the first.}
      - {name: high, type: any, description: SQL for the last.}
  - name: cells
    description: A line with | between its cells, as an array.
    arguments: [{name: line, type: string, description: SQL for the line.}]
  - name: element
    description: One cell of an array, or null past its end.
    arguments:
      - {name: cells, type: string, description: SQL for the array.}
      - {name: n, type: any, description: "The position, from 1."}
  - name: join_key
    description: Text in the form that `same_key` compares.
    arguments: [*text]
  - name: same_key
    description: The condition that two join keys are equal, or both null.
    arguments:
      - {name: left, type: string, description: SQL for one key.}
      - {name: right, type: string, description: SQL for the other.}
  - name: fence
    description: Ends a CTE whose columns are dear, so that the engine does not repeat them at each use.
  - name: computed_once
    description: Ends a dear CTE that is mentioned several times, so that the engine plans and runs it once. It may be empty.
  - name: iterate
    description: A query that passes some rows through the same select lists a fixed number of times.
  - name: stored_step
    description: One step of a user's question, which an engine may first store in a table.
  - name: not_materialized
    description: Marks a CTE that is cheaper to compute at each use than to store.
  - name: lookup
    description: A reference model to join to, broadcast on an engine with many workers.
    arguments: [{name: name, type: string, description: The model's name.}]
  - name: session_settings
    description: Statements to run before each model. It may be empty.
  - name: gather_statistics
    description: A statement that tells the planner about a new table. It may be empty.
    arguments: [{name: relation, type: any, description: The table.}]
  - name: row_position
    description: A row's position from 1, in the order of reading. Engines override `row_order`.
    arguments: [{name: partition, type: any, description: "SQL for what to count within, or none."}]
  - name: row_hash
    description: An integer that changes with any cell of a row.
    arguments: [{name: alias, type: string, description: The alias of the row's relation.}]
  - name: apply_changes
    description: Leaves the model's table with its current rows and the changed ones.
    arguments:
      - {name: changes, type: any, description: "A table of new rows, which is dropped."}
      - {name: is_current, type: string, description: "The condition on which a row, as `kept`, stays."}
  - name: refill
    description: Statements that replace a table's rows, and keep its grants and the views on it.
    arguments:
      - {name: table, type: any, description: The table.}
      - {name: source, type: any, description: The relation of its new rows.}
