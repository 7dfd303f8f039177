"""Which column plays which role."""

import re
from collections.abc import Collection, Mapping, Sequence

from onomast.errors import OnomastError
from onomast.packs.manifest import Manifest, level_names

NAME_ROLES = ("first_name", "middle_name", "last_name", "full_name")
PLACE_ROLES = ("block", "block_group", "tract", "zip", "county", "state", "place")
LABEL_ROLES = ("race", "ethnicity", "race_ethnicity")
ROLES = (*NAME_ROLES, *PLACE_ROLES, *LABEL_ROLES, "key", "case_id", "cluster", "weight")

# A header may say whose name or which address it is: "Defendant Last Name", "home_zip".
_WHOSE = (
    "(defendant|def|respondent|tenant|borrower|applicant|patient|member|client|customer|voter"
    "|employee|student|driver|buyer|owner|person|party|home|res|residence|residential|mailing"
    "|mail|property|address|addr|legal|grantee|purchaser|taxpayer|decedent)*"
)
# These may head names, of either layout, but also counts, keys or yes and no.
_PARTY = "(defendant|respondent|tenant|borrower|buyer|purchaser|grantee|owner)s?(1|1?names?1?)?"
_CODE = "(code|cd|id|geoid|fips|fipscode|fp|name|number|desc)?(20|2020)?"
_HEADERS = {
    "first_name": "first(name|nm)?|fname|given(names?)?|forenames?|namefirst",
    "middle_name": "middle(names?|init(ial)?|nm|nameorinitial)?|m(idl?)?name|mi|namemiddle",
    "last_name": "last(name|nm)?|lname|surname|familyname|namelast",
    "full_name": "(full)?name",
    "zip": "zip(code|cd)?(5|9|4|plus4)?|zcta5?(ce)?(20)?|post(al)?code",
    "block": f"(census)?block{_CODE}",
    "block_group": f"(census)?(blockgroup|blkgrp){_CODE}",
    "tract": f"(census)?tract{_CODE}",
    "county": f"county{_CODE}|fipscounty|countyofresidence",
    "state": f"state{_CODE}|stateabb(r|rev|reviation)?|fipsstate|stateofresidence",
}


def flag(role: str) -> str:
    """The command-line flag of a role or keyword."""
    return "--" + role.replace("_", "-")


def squash(header: object) -> str:
    """A header without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", str(header).casefold())


def usual_role(header: object) -> str | None:
    """The role that a header usually means."""
    text = squash(header)
    for role, pattern in _HEADERS.items():
        if re.fullmatch(f"{_WHOSE}({pattern})", text):
            return role
    return None


def place_roles(manifest: Manifest) -> list[str]:
    """The place roles that a pack can look up."""
    levels = level_names(manifest)
    return [role for role in PLACE_ROLES if role in levels or (levels and role == "place")]


def find_column(columns: Sequence[str], wanted: str) -> str | None:
    """The column with this header: exactly or, failing that, in any case or spacing."""
    found = [c for c in columns if c == wanted] or [
        c for c in columns if squash(c) and squash(c) == squash(wanted)
    ]
    if len(found) > 1:
        raise OnomastError(f'{len(found)} columns are headed "{wanted}". Rename all but one.')
    return found[0] if found else None


def find_roles(
    columns: Sequence[str],
    named: Mapping[str, str | None],
    ignore: Collection[str],
    manifest: Manifest,
) -> dict[str, str]:
    """Role -> column: those that the user named, then those with a usual header."""
    if unknown := set(named) - set(ROLES):
        raise OnomastError(f"{min(unknown)} is not an option. The roles are {', '.join(ROLES)}.")
    places = place_roles(manifest)
    roles = {
        role: named_column(columns, flag(role), c) for role, c in named.items() if c is not None
    }
    for role in roles:
        if role in PLACE_ROLES and role not in places:
            cure = f"Use {', '.join(map(flag, places))}." if places else "Leave it out."
            raise OnomastError(f"The pack has no counts for {flag(role)}. {cure}")

    taken = {*roles.values(), *(named_column(columns, "--ignore", column) for column in ignore)}
    own_levels = {squash(level) for level in level_names(manifest) if level not in _HEADERS}
    found: dict[str, list[str]] = {}
    for column in columns:
        is_own = own_levels and squash(column) in {"place", *own_levels}
        usual = "place" if is_own else usual_role(column)
        if usual in (*NAME_ROLES, *places) and usual not in roles and column not in taken:
            found.setdefault(str(usual), []).append(column)
    if "full_name" in roles:
        found = {role: c for role, c in found.items() if role not in NAME_ROLES}
    elif "last_name" in roles | found:
        # Beside a surname, "name" may be anything: a first name, a court, a street.
        found.pop("full_name", None)
    if "place" in found:
        order = ["place", *map(squash, level_names(manifest))]
        found["place"] = [min(found["place"], key=lambda column: order.index(squash(column)))]
    if len(found.get("zip", [])) > 1:
        # Beside a ZIP, "ZIP+4" is its extension or a longer copy.
        found["zip"] = [c for c in found["zip"] if not squash(c).endswith("4")] or found["zip"]
    if not {*NAME_ROLES} & {*roles, *found}:
        for column in columns:
            if column not in taken and re.fullmatch(_PARTY, squash(column)):
                raise OnomastError(
                    f'Column "{column}" may hold names, and no other does. Use it with --full-name '
                    f'"{column}" (--last-name for surnames alone), or add --ignore "{column}".'
                )
    for role, candidates in found.items():
        if len(candidates) > 1:
            listed = " and ".join(f'"{column}"' for column in candidates)
            raise OnomastError(
                f"Columns {listed} could each be the {role.replace('_', ' ')}. "
                f"Choose one with {flag(role)} COL, or rename the other."
            )
        roles[role] = candidates[0]
    return {role: roles[role] for role in ROLES if role in roles}


def named_column(columns: Sequence[str], option: str, wanted: str) -> str:
    column = find_column(columns, str(wanted))
    if column is None:
        # The headers are not listed: in a file that lacks a header row, they are someone's name.
        raise OnomastError(
            f'{option} names the column "{wanted}", which is not among the {len(columns)} '
            "columns of the input. Check its spelling, and that the file has a header row."
        )
    return column
