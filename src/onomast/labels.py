"""Recorded labels, read by the same SQL that reads them in a study."""

from collections.abc import Mapping

from onomast.engine import Engine
from onomast.errors import OnomastError
from onomast.roles import LABEL_ROLES
from onomast.tables import Table

MAX_ANSWERS = 10_000


def with_labels(
    engine: Engine, rows: str, table: Table, roles: Mapping[str, str], label_map: Mapping[str, str]
) -> str:
    """`rows`, a query with the table's columns, with group_label, race_label and is_hispanic added.

    Each is null where it was not recorded. A value that is not recognised is refused. The query
    holds until the next call on this engine.
    """
    answers = {
        role: f"coalesce(trim({table.column(roles[role])}::varchar), '')" if role in roles else "''"
        for role in LABEL_ROLES
    }
    columns = ", ".join(f"{answer} as {role}" for role, answer in answers.items())
    readings, problems = engine.row("select readings, problems from ref_label_queries")
    con = engine.con
    con.execute(
        "create or replace temp table label_answers as "
        f"select distinct {columns} from {table.view} limit {MAX_ANSWERS + 1}"
    )
    con.execute(
        "create or replace temp table label_map as "
        "select unnest(?::varchar[]) as label_value, unnest(?::varchar[]) as target",
        [list(map(str, label_map)), list(map(str, label_map.values()))],
    )
    con.execute(f"create or replace temp table label_readings as {readings}")
    if found := con.execute(problems).fetchall():
        raise OnomastError(" ".join(sorted(problem for (problem,) in found)))
    if engine.row("select count(*) from label_answers")[0] > MAX_ANSWERS:
        raise OnomastError(
            f"The labels take over {MAX_ANSWERS:,} different values. Check that the right "
            "columns are named."
        )
    same = " and ".join(f"{answer} = labels.{role}" for role, answer in answers.items())
    return (
        "select found.*, labels.group_label, labels.race_label, labels.is_hispanic "
        f"from ({rows}) as found left join label_readings as labels on {same}"
    )
