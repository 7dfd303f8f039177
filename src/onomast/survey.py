"""One scan of a user's table, for what must be known before it is scored."""

from collections.abc import Mapping
from typing import NamedTuple

import duckdb

from onomast.roles import NAME_ROLES, PLACE_ROLES
from onomast.tables import Table


class Survey(NamedTuple):
    n_records: int
    # By header: the bytes in the longest name or place, and about how many distinct names.
    longest: dict[str, int]
    n_names: dict[str, int]


def take_survey(con: duckdb.DuckDBPyConnection, table: Table, roles: Mapping[str, str]) -> Survey:
    """The table remembers the result."""
    headers = [roles[role] for role in NAME_ROLES + PLACE_ROLES if role in roles]
    names = [roles[role] for role in NAME_ROLES if role in roles]
    columns = [
        "count(*)",
        *(f"coalesce(max(strlen({table.column(header)}::varchar)), 0)" for header in headers),
        *(f"approx_count_distinct({table.column(header)})" for header in names),
    ]
    query = f"select {', '.join(columns)} from {table.view}"
    if query not in table.surveys:
        table.surveys[query] = con.execute(query).fetchall()[0]
    n_records, *figures = table.surveys[query]
    longest = dict(zip(headers, figures[: len(headers)], strict=True))
    return Survey(n_records, longest, dict(zip(names, figures[len(headers) :], strict=True)))
