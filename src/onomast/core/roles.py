"""Which column plays which role."""

import re
from collections.abc import Sequence

from onomast.core.errors import OnomastError

NAME_ROLES = ("first_name", "middle_name", "last_name", "full_name")
PLACE_ROLES = (
    "block",
    "block_group",
    "tract",
    "zip",
    "county",
    "state",
    "place",
    "address",
    "country",
)
LABEL_ROLES = ("race_ethnicity", "race", "ethnicity")
ROLES = (*NAME_ROLES, *PLACE_ROLES, *LABEL_ROLES, "key", "case_id", "cluster", "weight")


def flag(role: str) -> str:
    """The command-line flag of a role or keyword."""
    return "--" + role.replace("_", "-")


def squash(header: object) -> str:
    """A header without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", str(header).casefold())


def find_column(columns: Sequence[str], wanted: str) -> str | None:
    """The column with this header: exactly or, failing that, in any case or spacing."""
    found = [c for c in columns if c == wanted] or [
        c for c in columns if squash(c) and squash(c) == squash(wanted)
    ]
    if len(found) > 1:
        raise OnomastError(f'{len(found)} columns are headed "{wanted}". Rename all but one.')
    return found[0] if found else None


def named_column(columns: Sequence[str], option: str, wanted: str) -> str:
    column = find_column(columns, str(wanted))
    if column is None:
        # The headers are not listed: in a file that lacks a header row, they are someone's name.
        raise OnomastError(
            f'{option} names the column "{wanted}", which is not among the {len(columns)} '
            "columns of the input. Check its spelling, and that the file has a header row."
        )
    return column
