"""The flags that every command that reads records shares."""

import argparse
from typing import Any

from onomast.roles import ROLES, flag


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the roles, --ignore, --encoding, --sheet, --pack and --label."""
    columns = parser.add_argument_group(
        "columns", "Names and places are found by their usual headers; the rest only when named."
    )
    for role in ROLES:
        columns.add_argument(flag(role), metavar="COL")
    parser.add_argument("--pack", default="us", help="us (the default), us4, us_census or a folder")
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --ignore, --encoding, --sheet and --label."""
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="COL",
        help="keep a column from being found",
    )
    parser.add_argument("--encoding", help="of a text file that is not UTF-8, such as cp1252")
    parser.add_argument("--sheet", help="the sheet of a workbook that has several")
    parser.add_argument(
        "--label",
        action="append",
        default=[],
        type=_pair,
        metavar="VALUE=GROUP",
        help="read a recorded label as a group, as in X=black",
    )


def named_roles(args: argparse.Namespace) -> dict[str, str]:
    """The roles that the user named."""
    return {role: column for role in ROLES if (column := getattr(args, role)) is not None}


def input_options(args: argparse.Namespace) -> dict[str, Any]:
    """The other flags of `add_input_arguments`, as keywords."""
    same = {name: getattr(args, name) for name in ("ignore", "pack", "encoding", "sheet")}
    return same | {"label_map": dict(args.label)}


def _pair(text: str) -> tuple[str, str]:
    value, equals, group = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as VALUE=GROUP, such as X=black")
    return value, group
