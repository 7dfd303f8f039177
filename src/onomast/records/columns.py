"""Which column plays which role. The headers propose, and the values confirm."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from onomast.core.errors import OnomastError
from onomast.core.headers import (
    BYSTANDERS,
    HOME,
    MAILING,
    SUBJECTS,
    THINGS,
    Header,
    is_subject,
    read_header,
    usual_role,
)
from onomast.core.roles import (
    LABEL_ROLES,
    NAME_ROLES,
    PLACE_ROLES,
    ROLES,
    flag,
    named_column,
    squash,
)
from onomast.reference.manifest import Manifest, level_names, place_roles

FINE_PLACES = ("block", "block_group", "tract", "zip", "address")
HOME_RANK, PARTY_RANK, PLAIN_RANK, OTHER_RANK, MAILING_RANK = range(5)


class Profile(NamedTuple):
    """What a sample of a column looks like. The macro `column_profiles` gives these."""

    n_filled: float = 0
    n_distinct: float = 0
    worded: float = 0
    zips: float = 0
    addresses: float = 0
    places: float = 0
    people: float = 0
    names: float = 0
    holds_names: float = 0


Look = Callable[[Sequence[str]], Mapping[str, Profile]]


def find_roles(
    columns: Sequence[str],
    named: Mapping[str, str],
    ignore: Collection[str],
    manifest: Manifest,
    look: Look,
) -> dict[str, str]:
    """Role -> column: those that the user named, then those that their headers and values show.

    `look` gives the profiles of some columns, and is called only where the headers leave a doubt.
    """
    places = place_roles(manifest)
    roles = {role: named_column(columns, flag(role), column) for role, column in named.items()}
    for role in roles:
        if role in PLACE_ROLES and role not in places:
            cure = f"Use {', '.join(map(flag, places))}." if places else "Leave it out."
            raise OnomastError(f"The pack has no counts for {flag(role)}. {cure}")
    # A key, a case or a cluster may be evidence too.
    taken = {roles[role] for role in (*NAME_ROLES, *PLACE_ROLES, *LABEL_ROLES) if role in roles}
    taken |= {named_column(columns, "--ignore", column) for column in ignore}
    headers = [
        header
        for column in columns
        if column not in taken and (header := read_header(column))
        if header.role in (*NAME_ROLES, *places) and header.role not in roles
    ]
    party, names = _names([h for h in headers if h.role in NAME_ROLES], roles, look)
    found = names | _places([h for h in headers if h.role in PLACE_ROLES], party, roles, look)
    own_levels = [squash(level) for level in level_names(manifest) if level not in PLACE_ROLES]
    own = [c for level in ["place", *own_levels] for c in columns if squash(c) == level]
    if own_levels and (finest := [column for column in own if column not in taken]):
        found["place"] = finest[0]
    return {role: column for role in ROLES if (column := (found | roles).get(role)) is not None}


def refuse_unused_names(spare: Sequence[str], roles: Mapping[str, str], look: Look) -> None:
    """Stop if no surname is in use while one of the `spare` columns holds names."""
    if "last_name" in roles or not spare:
        return
    if (used := roles.get("full_name")) and look([used])[used].names >= 0.3:
        return
    for column, values in sorted(look(spare).items(), key=lambda item: not is_subject(item[0])):
        header = read_header(column)
        is_titled = not used and (is_subject(column) or (header and header.role in NAME_ROLES))
        if header and header.says(THINGS):
            continue
        if values.holds_names or (is_titled and values.worded >= 0.5 and values.places < 0.5):
            raise _ask_about(column)


def refuse_names(roles: Mapping[str, str], shown: Mapping[str, str]) -> None:
    """Stop if a `shown` column, given with its option, holds names by its role or its header."""
    for column, option in shown.items():
        if column in map(roles.get, NAME_ROLES) or usual_role(column) in NAME_ROLES[:3]:
            raise OnomastError(
                f'Column "{column}" holds names, which onomast never shows or stores. '
                f"Give {option} another column."
            )


def _ask_about(column: str) -> OnomastError:
    return OnomastError(
        f'Column "{column}" may hold the names, and is not in use. Use it with --full-name '
        f'"{column}" (--last-name for surnames alone), or add --ignore "{column}".'
    )


def _choose(headers: Sequence[Header], what: str) -> OnomastError:
    listed = " and ".join(f'"{header.text}"' for header in headers)
    flags = " or ".join(dict.fromkeys(f"{flag(header.role)} COL" for header in headers))
    return OnomastError(f"Columns {listed} could each be the {what}. Choose one with {flags}.")


def _names(
    headers: list[Header], named: Mapping[str, str], look: Look
) -> tuple[str, dict[str, str]]:
    """The party whose names are scored, and their columns. Two parties' names are never joined."""
    if "full_name" in named:
        headers = []
    headers = [header for header in headers if not header.says(THINGS)]
    is_clear = len({h.party for h in headers}) < 2 and len({h.role for h in headers}) == len(
        headers
    )
    if not is_clear or not all(_is_sure(header, headers, named) for header in headers):
        profiles = look([header.text for header in headers])
        headers = [h for h in headers if _bears_out(h, profiles[h.text], headers, named)]

    given = [read_header(named[role]) for role in reversed(NAME_ROLES) if role in named]
    party = (given[0].party if given[0] else "") if given else _party(headers)
    own = [header for header in headers if header.party == party]
    if party and not any(h.role == "last_name" and not h.party for h in headers):
        # "First Name" goes with "Patient Last Name", if there is no other surname for it.
        lacking = {"first_name", "middle_name"} - {header.role for header in own}
        own += [h for h in headers if not h.party and h.role in lacking]
    elif not party and len({h.party for h in headers if h.party}) == 1:
        rest = [header for header in headers if header.party]
        if all(h.is_usual and h.role not in ("last_name", "full_name") for h in rest):
            own += [h for h in rest if h.role not in {header.role for header in own}]
    for role in NAME_ROLES:
        if len(alike := [header for header in own if header.role == role]) > 1:
            raise _choose(alike, role.replace("_", " "))
    return party, {header.role: header.text for header in own}


def _has_surname(party: str, headers: list[Header], named: Mapping[str, str]) -> bool:
    return "last_name" in named or any(h.role == "last_name" and h.party == party for h in headers)


def _is_sure(header: Header, headers: list[Header], named: Mapping[str, str]) -> bool:
    if header.role == "full_name":
        return header.is_usual and not _has_surname(header.party, headers, named)
    return header.is_usual and (header.is_plain or header.role != "last_name")


def _bears_out(
    header: Header, values: Profile, headers: list[Header], named: Mapping[str, str]
) -> bool:
    if not values.n_filled:
        # It may fill up further down, and is harmless if it has no rival.
        return header.is_usual and [h.role for h in headers].count(header.role) == 1
    if header.role == "full_name" and not header.is_plain:
        # Beside a surname, "name" may be anything: a first name, a court, a street.
        has_rival = "last_name" in named or any(h.role == "last_name" for h in headers)
        is_trusted = header.is_usual and (bool(header.party) or not has_rival)
        return values.people >= 0.4 or (is_trusted and values.worded >= 0.5)
    return values.worded >= 0.5 and (header.is_plain or header.is_usual or values.names >= 0.5)


def _party(headers: list[Header]) -> str:
    """Whom the records are about."""
    leads = [header for header in headers if header.role in ("last_name", "full_name")] or headers
    likely = [header for header in leads if not header.says(BYSTANDERS)]
    if leads and not likely:
        raise _ask_about(leads[0].text)
    if any(not header.party and header.role == "last_name" for header in likely):
        likely = [h for h in likely if h.is_usual and h.role == "last_name"]
    parties = {header.party: header for header in likely}
    if len(parties) > 1:
        raise _choose(list(parties.values()), "name of the person whom a record is about")
    return next(iter(parties), "")


def _places(
    headers: list[Header], party: str, named: Mapping[str, str], look: Look
) -> dict[str, str]:
    """For each kind of place, the column nearest to the person's home."""
    headers = _in_context(headers, party)
    ranks = {header: rank for header in headers if (rank := _rank(header, party)) is not None}
    kinds = [header.role for header in ranks]
    doubtful = [
        header.text
        for header in ranks
        if kinds.count(header.role) > 1 or not header.is_usual or header.role == "address"
    ]
    profiles = look(doubtful) if doubtful else {}
    fits = {h: _fit(h, profiles[h.text]) if h.text in profiles else 1 for h in ranks}
    ranks = {header: rank for header, rank in ranks.items() if fits[header]}
    fine = [header for header in ranks if header.role in FINE_PLACES]
    if any(ranks[h] < MAILING_RANK for h in fine) or any(r in named for r in FINE_PLACES):
        ranks = {header: rank for header, rank in ranks.items() if rank < MAILING_RANK}

    found: dict[str, str] = {}
    for role in PLACE_ROLES:
        # A county or a state under an unknown word is too often not the person's.
        rivals = [
            header
            for header, rank in ranks.items()
            if header.role == role
            if rank != OTHER_RANK
            or role in ("tract", "zip", "address")
            or header.qualifier in [h.qualifier for h in fine]
        ]
        rivals = [h for h in rivals if not h.says("4|plus|ext")] or rivals
        best = [header for header in rivals if ranks[header] == min(map(ranks.__getitem__, rivals))]
        twins = [h for h in headers if best and _stem(h) == _stem(best[0])]
        if len({header.qualifier for header in best}) > 1 or len(twins) > 1:
            raise _choose(max(best, twins, key=len), role.replace("_", " "))
        found |= {role: max(best, key=fits.__getitem__).text} if best else {}
    return found


def _in_context(headers: list[Header], party: str) -> list[Header]:
    """The headers, with the qualifiers that the party or the column before implies."""
    read = []
    for before, header in pairwise([*headers[:1], *headers]):
        if header.role == "country" and not header.qualifier and before.says(MAILING):
            header = header._replace(qualifier="mailing")
        elif party.startswith("own") and header.says(f"^(?!{SUBJECTS}).*(situs|phy)"):
            # A parcel, where its owner need not live.
            header = header._replace(qualifier=f"property {header.qualifier}")
        read.append(header)
    return read


def _stem(header: Header) -> str:
    """pandas reads a repeated header as "zip.1"."""
    return squash(re.sub(r"\.\d+$", "", header.text))


def _rank(header: Header, party: str) -> int | None:
    """None for a place that is someone else's."""
    if party and header.party.startswith(party):
        header = header._replace(qualifier=header.party.removeprefix(party))
        if not header.qualifier:
            return PARTY_RANK
    elif party and header.says(f"^({SUBJECTS})"):
        return None
    if header.says(BYSTANDERS) or header.says(THINGS):
        return None
    if header.says(MAILING):
        return MAILING_RANK
    return HOME_RANK if header.says(HOME) else PLAIN_RANK if header.is_usual else OTHER_RANK


def _fit(header: Header, values: Profile) -> float:
    """How well the values suit the role, with 0 for not at all. Names beat numbers, which may
    be a state's own."""
    if header.role == "address":
        return values.addresses if values.addresses >= 0.5 else 0
    if header.role == "zip":
        return values.zips if values.zips >= 0.3 else 0
    is_fips = "fips" in squash(header.text) or values.zips > 0.9
    return bool(values.n_filled) * (1 + values.places + is_fips / 2 - values.worded / 4)
