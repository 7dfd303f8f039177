"""The user's relation: what it is called in SQL, and which of its columns a study reads."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from onomast.api.variables import missing_column, other_columns
from onomast.core.errors import OnomastError
from onomast.core.roles import LABEL_ROLES, PLACE_ROLES, find_column, flag
from onomast.core.settings import Settings, header_of
from onomast.records.columns import Profile, refuse_names
from onomast.records.intake import choose_columns, tell_columns
from onomast.records.places import Finding, follow_findings
from onomast.reference.manifest import read_manifest

PART = r"""[^\W\d][\w$]*|"[^"`]+"|`[^"`]+`"""


def relation_parts(relation: str) -> list[str]:
    """The parts of [database.]schema.table as they were typed, with any quotes."""
    if not re.fullmatch(rf"(?:(?:{PART})\.){{1,2}}(?:{PART})", relation):
        raise OnomastError(
            'Give --relation as SCHEMA.TABLE, with quotes round an unusual name: raw."My Table".'
        )
    return re.findall(PART, relation)


def column_vars(
    headers: list[str], dataset: str, settings: Settings, inspect: Callable[..., list[list[Any]]]
) -> tuple[dict[str, str], dict[str, Any], list[str]]:
    """The roles, the other vars that name columns as the relation spells them, and notes.

    `inspect` runs a macro of macros/intake/inspecting.sql in the warehouse, and gives its rows.
    """

    def look(columns: Sequence[str]) -> Mapping[str, Profile]:
        rows = inspect("inspect_columns", columns=list(columns))
        return dict.fromkeys(columns, Profile()) | {columns[int(i)]: Profile(*r) for i, *r in rows}

    wanted, found = other_columns(settings), {}
    for header, option in wanted.items():
        column = find_column(headers, header)
        if column is None or (option == "--compare" and column != header):
            raise missing_column(option, header, "the relation lacks")
        found[header] = column
    used = [*found.values(), *filter(None, (find_column(headers, h) for h in settings.ignore))]
    manifest = read_manifest(settings.pack)
    roles = choose_columns(headers, settings.roles, settings.ignore, used, settings, manifest, look)
    shown = {roles[role]: flag(role) for role in (*LABEL_ROLES, "key") if role in roles}
    refuse_names(roles, shown | {found[header]: option for header, option in wanted.items()})
    places = {role: roles[role] for role in PLACE_ROLES if role in roles}
    findings = (
        [Finding(*row[1:]) for row in inspect("inspect_places", roles=places)] if places else []
    )
    roles, notes = follow_findings(findings, roles, settings.roles)
    tell_columns(f"{dataset}: ", roles, notes)

    variables: dict[str, Any] = {"ignore": headers, "headers": roles}
    for name in "outcomes", "controls", "features", "by":
        given = getattr(settings, name)
        variables[name] = [found[header_of(g)] + g.removeprefix(header_of(g)) for g in given]
    if settings.rake_to and settings.rake_to.by:
        variables["rake_place"] = found[settings.rake_to.by]
    return roles, variables, notes
