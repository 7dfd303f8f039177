"""A roll of people, for `pack learn` and `pack collapse`, and the names that it may share."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from onomast.core.errors import OnomastError
from onomast.engine import Engine
from onomast.records.intake import Records
from onomast.reference.store import ALL_OTHER_NAMES
from onomast.tables.reading import open_frame

MIN_COUNT = 11


@dataclass
class Roll:
    """A user's records, and the engine that has them."""

    engine: Engine
    records: Records

    def has(self, kind: str) -> bool:
        """Whether the records give this kind of name."""
        return f"{kind}_name" in self.records.roles or "full_name" in self.records.roles

    def scored(self, method: str = "geography") -> str:
        """A query for the records with their cleaned names, places and probabilities."""
        return self.engine.scored(self.records.table, self.records.roles, method, evidence=True)

    def store_people(self, rows: str, columns: Sequence[str]) -> None:
        """Make the table `people`: names, place, weight, person and `columns`."""
        named = {
            role: self.records.table.column(header) for role, header in self.records.roles.items()
        }
        # One person on many rows must not make a rare name look common.
        if "cluster" in named:
            person = f"hash(coalesce({named['cluster']}::varchar, last_key, first_key))"
        elif self.has("first") and self.has("last"):
            person = "hash(last_key, first_key, middle_key, place_id)"
        else:
            person = "record_id"
        self.engine.con.execute(
            f"create temp table people as select record_id, last_key, first_key, middle_key, "
            f"place_id, cast({named.get('weight', 1)} as double) as weight, "
            f"{person} as person, {', '.join(columns)} "
            f"from ({rows}) "
            "where coalesce(last_key, first_key, middle_key) is not null"
        )

    def refuse(self, must_hold: str, fault: str, cure: str) -> None:
        """Stop unless a condition holds for every row of `people`."""
        query = f"select count(*), min(record_id) from people where ({must_hold}) is not true"
        n_bad, first = self.engine.row(query)
        if n_bad:
            raise OnomastError(f"{n_bad:,} records have {fault} (first: record {first}). {cure}")


def name_keys(engine: Engine, names: pd.Series, kind: str) -> pd.Series:
    """Names cleaned as records' are, in order; null for one that is no name."""
    table = open_frame(engine.con, names.to_frame("name"), "typed_names")
    rows = engine.scored(table, {f"{kind}_name": "name"}, "surname", evidence=True)
    keys = engine.con.sql(f"select {kind}_key as name from ({rows}) order by record_id").df()
    return pd.Series(keys["name"]).set_axis(names.index)


def shareable(names: pd.DataFrame, slugs: list[str], min_count: int) -> pd.DataFrame:
    """The names that have `min_count` `holders`, and one row for the rest if they are as many."""
    # Even if every name is listed, those seen once stand for those not seen (Good and Turing).
    is_rare = names["holders"] < max(min_count, 2)
    rest = names.loc[is_rare, ["holders", *slugs]].sum().to_frame().T.assign(name=ALL_OTHER_NAMES)
    table = pd.concat([names, rest], ignore_index=True)
    table = table.loc[table["holders"] >= max(min_count, 1), ["name", *slugs]]
    return table.astype(dict.fromkeys(slugs, "float32"))
