"""One scan of a user's table, for what must be known before it is scored."""

from collections.abc import Mapping
from typing import NamedTuple

import duckdb

from onomast.core.roles import NAME_ROLES, PLACE_ROLES
from onomast.tables import Table


class Survey(NamedTuple):
    n_records: int
    n_names: int  # distinct ones, roughly
    longest: dict[str, int]  # the bytes in each column's longest name or place, by header


def take_survey(con: duckdb.DuckDBPyConnection, table: Table, roles: Mapping[str, str]) -> Survey:
    """The table remembers the result."""
    headers = [roles[role] for role in NAME_ROLES + PLACE_ROLES if role in roles]
    names = [table.column(roles[role]) for role in NAME_ROLES if role in roles]
    distinct = "".join(f" + approx_count_distinct({name})" for name in names)
    lengths = "".join(f", coalesce(max(strlen({table.column(h)}::varchar)), 0)" for h in headers)
    query = f"select count(*), 0{distinct}{lengths} from {table.view}"
    if query not in table.surveys:
        table.surveys[query] = con.execute(query).fetchall()[0]
    n_records, n_names, *longest = table.surveys[query]
    return Survey(n_records, n_names, dict(zip(headers, longest, strict=True)))
