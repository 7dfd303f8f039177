"""Recorded labels, read by the same SQL that reads them in a study."""

from collections.abc import Mapping

from onomast.core.errors import OnomastError
from onomast.core.roles import LABEL_ROLES
from onomast.engine import Engine
from onomast.tables import Table

MAX_ANSWERS = 10_000


def read_labels(
    engine: Engine, table: Table, roles: Mapping[str, str], label_map: Mapping[str, str]
) -> list[str]:
    """Make the table `label_readings`, and give its notes. An unknown value is refused."""
    columns = ", ".join(f"{answer} as {role}" for role, answer in _answers(table, roles).items())
    con = engine.con
    con.execute(
        "create or replace temp table label_answers as "
        f"select distinct {columns} from {table.view} limit {MAX_ANSWERS + 1}"
    )
    for name, pairs, (key, value) in [
        ("label_map", label_map, ("label_value", "target")),
        ("label_headers", roles, ("field", "header")),
    ]:
        con.execute(
            f"create or replace temp table {name} as "
            f"select unnest(?::varchar[]) as {key}, unnest(?::varchar[]) as {value}",
            [list(pairs), list(pairs.values())],
        )
    con.execute(f"create or replace temp table label_readings as {engine.stored('label_readings')}")
    n_answers, n_unread, note = engine.row(
        f"select count(*), count(coalesce(unread_{', unread_'.join(LABEL_ROLES)})), "
        "max(label_note) from label_readings"
    )
    if n_unread:
        found = con.execute(engine.stored("label_problems")).fetchall()
        raise OnomastError(" ".join(sorted(problem for (problem,) in found)))
    if n_answers > MAX_ANSWERS:
        raise OnomastError(
            f"The labels take over {MAX_ANSWERS:,} different values. Check that the right "
            "columns are named."
        )
    return [note] if note else []


def with_labels(rows: str, table: Table, roles: Mapping[str, str]) -> str:
    """`rows`, a query with the table's columns, with group_label, race_label and is_hispanic."""
    if not set(LABEL_ROLES) & set(roles):
        blanks = "null::varchar as group_label, null::varchar as race_label"
        return f"select *, {blanks}, null::boolean as is_hispanic from ({rows})"
    same = " and ".join(f"{a} = labels.{role}" for role, a in _answers(table, roles).items())
    return (
        "select found.*, labels.group_label, labels.race_label, labels.is_hispanic "
        f"from ({rows}) as found left join label_readings as labels on {same}"
    )


def _answers(table: Table, roles: Mapping[str, str]) -> dict[str, str]:
    return {
        role: f"coalesce(trim({table.column(roles[role])}::varchar), '')" if role in roles else "''"
        for role in LABEL_ROLES
    }
