"""The user's relation: what it is called in SQL, and which of its columns a study reads."""

import re
from collections.abc import Mapping
from typing import Any

from onomast.errors import OnomastError
from onomast.packs.manifest import output_groups, read_manifest
from onomast.roles import LABEL_ROLES, NAME_ROLES, PLACE_ROLES, find_column, find_roles, flag
from onomast.study.inputs import other_columns, refuse_names
from onomast.study.options import StudyOptions, header_of

PART = r"""[^\W\d][\w$]*|"[^"`]+"|`[^"`]+`"""


def relation_parts(relation: str) -> list[str]:
    """The parts of [database.]schema.table as they were typed, with any quotes."""
    if not re.fullmatch(rf"(?:(?:{PART})\.){{1,2}}(?:{PART})", relation):
        raise OnomastError(
            'Give --relation as SCHEMA.TABLE, with quotes round an unusual name: raw."My Table".'
        )
    return re.findall(PART, relation)


def column_settings(
    headers: list[str], options: StudyOptions, settings: Mapping[str, Any]
) -> tuple[dict[str, str], dict[str, Any]]:
    """The roles, and the other settings that name columns, spelt as the relation spells them."""
    manifest = read_manifest(options.pack)
    roles = find_roles(headers, options.roles, options.ignore, manifest)
    wanted = other_columns(settings, output_groups(manifest))
    found = {}
    for header, option in wanted.items():
        column = find_column(headers, header)
        if column is None or (option == "--compare" and column != header):
            raise OnomastError(
                f'{option} names the column "{header}", which the relation lacks. Check it.'
            )
        found[header] = column
    if not {*NAME_ROLES, *PLACE_ROLES} & set(roles) and "--feature" not in wanted.values():
        raise OnomastError(
            f"None of the {len(headers)} columns has a usual header for a name or a place. "
            "Name them, as in --last-name COL --zip COL."
        )
    shown = {roles[role]: flag(role) for role in (*LABEL_ROLES, "key") if role in roles}
    refuse_names(roles, shown | {found[header]: option for header, option in wanted.items()})

    def spelt(given: str) -> str:
        return found[header_of(given)] + given.removeprefix(header_of(given))

    lists = {
        name: list(map(spelt, settings[name])) for name in ("outcomes", "controls", "features")
    }
    single = {name: found[settings[name]] for name in ("by", "rake_place") if settings.get(name)}
    return roles, lists | single | {"ignore": headers}
