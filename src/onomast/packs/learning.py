"""`pack learn`: name tables from labelled records, or from how names are spread over places."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from onomast.core.errors import OnomastError
from onomast.core.roles import LABEL_ROLES, find_column
from onomast.core.settings import Settings
from onomast.engine import Engine, open_engine
from onomast.packs.editing import (
    DEFINITIONS,
    NAME_KINDS,
    open_pack,
    own_credit,
    replace_names,
)
from onomast.packs.rolls import MIN_COUNT, Roll, name_keys, shareable
from onomast.packs.spelling import fit_spelling, spelling_evidence
from onomast.packs.store import save_pack
from onomast.records.intake import take_in
from onomast.reference.distributions import GROUP_HEADERS
from onomast.reference.groups import find_group, new_manifest
from onomast.reference.manifest import PackName, table_groups
from onomast.reference.store import ALL_OTHER_NAMES, Pack
from onomast.stats import Floats
from onomast.stats.name_mixture import NameColumn, Shares, fit_mixture, name_counts, smooth_counts
from onomast.tables.reading import read_frame

ENDING = 3


def learn_pack(
    roll: Any,
    pack: PackName = "us",
    *,
    groups: Sequence[str] = (),
    known_names: Any = None,
    min_count: int = MIN_COUNT,
    **keywords: Any,
) -> Pack:
    """`pack`, or a new pack of `groups`, with a table for each kind of name that the roll has.

    A labelled record counts for its own group. One with only a place is shared among the groups
    by EM. `known_names` is a table of surnames, with the columns `name` and `group`.
    """
    settings = Settings.of("learn", keywords)
    result = Pack(new_manifest(groups)) if groups else open_pack(pack)
    slugs = table_groups(result.manifest)
    with _engine(result, None if groups else pack) as engine:
        n_labelled, n_placed = _store_people(Roll(engine, take_in(engine, roll, settings)))
        known = _known_names(engine, known_names)
        kinds = [kind for kind in NAME_KINDS if _holders(engine, kind) >= max(min_count, 1)]
        if not kinds:
            raise OnomastError(f"Fewer than {min_count:,} people have a name. Give a larger roll.")
        names, columns = {}, {}
        for kind in kinds:
            names[kind], columns[kind] = _name_column(engine, kind, known)
        shares, weights = _priors(engine, slugs)
    if n_placed:
        # First and middle names both tell of sex, so they are fitted apart.
        for stage in [k for k in kinds if k != "middle"], [k for k in kinds if k == "middle"]:
            if stage:
                shares = fit_mixture(shares, weights, [columns[kind] for kind in stage])
    title = f"Learned from {n_labelled:,} labelled people, and {n_placed:,} known only by place"
    for kind in kinds:
        names[kind][slugs] = name_counts(columns[kind], shares, weights)
        table, spelling = _smoothed(names[kind], slugs, min_count)
        # Middle names are scored with the spelling of first names.
        result = replace_names(
            result, kind, table, None if kind == "middle" else spelling, own_credit(title)
        )
    return result


@contextmanager
def _engine(base: Pack, location: PackName | None) -> Iterator[Engine]:
    """An engine for the groups of the pack's tables, even if it merges them or has no tables."""
    with tempfile.TemporaryDirectory() as scratch:
        if location is None or location in DEFINITIONS or "merge" in base.manifest:
            manifest = {key: value for key, value in base.manifest.items() if key != "merge"}
            anyone = pd.DataFrame(
                [{"name": ALL_OTHER_NAMES} | dict.fromkeys(table_groups(manifest), 1)]
            )
            location = Path(scratch, "pack")
            save_pack(Pack(manifest, base.tables or {"last_names": anyone}), location)
        with open_engine(location) as engine:
            yield engine


def _store_people(roll: Roll) -> tuple[int, int]:
    """Keep the people with a label or a place, and count those with a label and those without."""
    roll.store_people(roll.records.with_labels(roll.scored()), ["group_label as label"])
    roll.engine.con.execute(
        "delete from people where weight = 0 or coalesce(label, place_id) is null"
    )
    n_people, n_labelled, n_places = roll.engine.row(
        "select count(*), count(label), count(distinct place_id) from people"
    )
    if not n_labelled and any(role in roll.records.roles for role in LABEL_ROLES):
        raise OnomastError(
            "No named person has a whole label. A race needs an ethnicity beside it: name both, "
            "or name one column that holds the group with --race-ethnicity."
        )
    if not n_labelled and n_places < 2:
        raise OnomastError(
            "There is nothing to learn from: no named person has a label, and they are not spread "
            "over the pack's places. Name a label column with --race-ethnicity, or a place column "
            "and a --pack with counts for it."
        )
    return n_labelled, n_people - n_labelled


def _holders(engine: Engine, kind: str) -> int:
    query = f"select count(distinct person) from people where {kind}_key is not null"
    return int(engine.row(query)[0])


def _known_names(engine: Engine, source: Any) -> pd.DataFrame:
    """Cleaned surnames, as `name`, each with a `slug`."""
    if source is None:
        return pd.DataFrame(columns=["name", "slug"])
    cells = read_frame(source, is_side_file=True)
    name, group = (
        next(filter(None, (find_column(list(cells), header) for header in headers)), None)
        for headers in (("name", "surname", "last name"), GROUP_HEADERS)
    )
    if name is None or group is None:
        raise OnomastError('--known-names needs the columns "name" and "group". Add a header row.')
    slugs = cells[group].map(lambda text: find_group(engine.manifest, text))
    if slugs.isna().any():
        raise OnomastError(
            f"Row {slugs.isna().idxmax() + 2} of --known-names has a group that the pack lacks. "
            f"Use one of {', '.join(table_groups(engine.manifest))}."
        )
    keys = name_keys(engine, cells[name], "last")
    if not engine.con.execute(
        "select count(*) from people where last_key in ?", [list(keys.dropna())]
    ).fetchall()[0][0]:
        raise OnomastError("Nobody in the roll has a surname in --known-names. Check both files.")
    return pd.DataFrame({"name": keys, "slug": slugs})


def _name_column(engine: Engine, kind: str, known: pd.DataFrame) -> tuple[pd.DataFrame, NameColumn]:
    """The distinct names with their numbers of holders, and which of them each person has."""
    engine.con.execute(
        f"create or replace temp table names as select {kind}_key as name, count(distinct person) "
        f"as holders, row_number() over (order by {kind}_key) - 1 as code from people "
        f"where {kind}_key is not null group by 1"
    )
    names = engine.con.sql("select name, holders from names order by code").df()
    codes = engine.con.sql(
        f"select coalesce(code, -1) as code from people left join names on {kind}_key = name "
        "order by record_id"
    ).fetchnumpy()["code"]
    vouched = [
        names["name"].isin(known.loc[known["slug"] == slug, "name"]) & (kind == "last")
        for slug in table_groups(engine.manifest)
    ]
    endings = pd.factorize(names["name"].str[-ENDING:])[0]
    return names, NameColumn(np.asarray(codes), endings, np.column_stack(vouched))


def _priors(engine: Engine, slugs: list[str]) -> tuple[Shares, Floats]:
    """Each person's group shares, by label or else by place, and weight, with a mean of 1."""
    shares = ", ".join(
        f"coalesce((label = '{g}')::float, exp(log_prior_{g})::float) as p_{g}" for g in slugs
    )
    columns = engine.con.sql(
        f"select weight, {shares} from people left join ref_place_priors using (place_id) "
        "order by record_id"
    ).fetchnumpy()
    weights = np.asarray(columns.pop("weight"))
    return np.column_stack(list(columns.values())), weights / weights.mean()


def _smoothed(
    names: pd.DataFrame, slugs: list[str], min_count: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table that may be shared, with names drawn towards their spelling, and that model."""
    counts = names[slugs].to_numpy()
    # Half a person with everyone's names, so that names say nothing of a group that is absent.
    counts = counts + counts.sum(axis=1, keepdims=True) / (2 * counts.sum())
    names[slugs] = counts
    spelling = fit_spelling(names, slugs, min_count)
    typical = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)
    expected = special.softmax(
        spelling_evidence(spelling, names["name"], slugs) + np.log(typical), axis=1
    )
    listed = (names["holders"] >= min_count).to_numpy()
    if listed.any():
        cells = np.ix_(listed, counts.sum(axis=0) >= 1)
        counts[cells] = smooth_counts(counts[cells], expected[cells])
        names[slugs] = counts
    return shareable(names, slugs, min_count), spelling
