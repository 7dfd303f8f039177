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
