"""What follows from the macro `place_findings`, and the place that `--assume` names."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from onomast.core.errors import OnomastError
from onomast.core.quoting import literal
from onomast.core.roles import flag
from onomast.engine import Engine
from onomast.reference.manifest import place_roles
from onomast.tables import Table

CURE = (
    "Export whole FIPS codes as text (a county's name or short code needs a state, or --assume "
    "state=XX), name another column with {flag}, or leave this one out with --ignore {column}."
)


class Finding(NamedTuple):
    role: str
    verdict: str
    problem: str


def follow_findings(
    findings: Sequence[Finding], roles: Mapping[str, str], named: Collection[str]
) -> tuple[dict[str, str], list[str]]:
    """The roles that are worth using, and what to tell the user. A named one is never dropped."""
    usable, notes = dict(roles), []
    for role, verdict, problem in sorted(findings):
        column = f'"{roles.get(role)}"'
        told = problem.replace("{column}", f"column {column}")
        if verdict == "stop" or (verdict == "unusable" and role in named):
            raise OnomastError(f"{told} {CURE.format(flag=flag(role), column=column)}")
        if verdict in ("unusable", "doubtful") and role not in named and role != "zip":
            usable.pop(role, None)
            told += " It is not used."
        notes += [told] * bool(told)
    return usable, notes


def assumed_place(engine: Engine, assume: Mapping[str, str]) -> str | None:
    """The place_id that the values name, when they are read together as one record."""
    if not assume:
        return None
    roles = [role for role in place_roles(engine.manifest) if role in assume]
    if len(roles) == len(assume):
        cells = ", ".join(f"{literal(assume[role])} as c{i}" for i, role in enumerate(roles))
        engine.con.execute(f"create or replace temp view assumed as select 1 as record_id, {cells}")
        table, named = Table("assumed", roles, "frame"), dict(zip(roles, roles, strict=True))
        findings = engine.con.execute(engine.stored("place_findings", table, named)).fetchall()
        (place_id,) = engine.row(
            f"select place_id from ({engine.scored(table, named, evidence=True)})"
        )
        if place_id and not any(verdict == "doubtful" for _, _, verdict, _ in findings):
            return str(place_id)
    raise OnomastError(
        "--assume names no place that the pack knows. Give a role and its value, as in --assume "
        "county=12011. A county's name needs --assume state=XX too."
    )
