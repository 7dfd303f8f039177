"""Which records may be the same person, and so must never be split between training and scoring."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from onomast.stats import Bools, Ints

# More nameless records than this that look the same are a crowd, not copies of one person.
MAX_COPIES = 50


def find_people(records: pd.DataFrame, groups: Sequence[str], features: Sequence[str]) -> Ints:
    """A well-mixed number for each record, shared by its duplicates and its `cluster`, if any.

    Equal evidence stands in for equal names, so it catches whatever cleaning makes equal. Middle
    names are left out, since one copy often lacks them. Without names, duplicates are records
    with the same place and features, unless a cluster says who is who.
    """
    people = _hash(records[[f"p_after_first_{group}" for group in groups]].astype(np.float32))
    is_nameless = (records["name_match"] == "none").to_numpy()
    is_nameless = is_nameless | _share_one_name(people, records["label"].to_numpy())
    if is_nameless.any():
        looks = _hash(records.loc[is_nameless, ["place_id", *features]])
        cells, _ = pd.factorize(looks)
        is_apart = np.bincount(cells)[cells] > MAX_COPIES
        if "cluster" in records:
            is_apart |= records["cluster"].notna().to_numpy()[is_nameless]
        rows = _hash(records.loc[is_nameless, ["dataset", "record_position"]])
        people[is_nameless] = np.where(is_apart, rows, looks)
    return _join_clusters(people, records["cluster"]) if "cluster" in records else people


def count_people(labelled: pd.DataFrame) -> int:
    """Namesakes whose labels differ are each someone else. The rest may be copies of one person."""
    labels = labelled.groupby("person")["label"].agg(["min", "max", "size"])
    return int(labels["size"].where(labels["min"] < labels["max"], 1).sum())


def _share_one_name(people: Ints, labels: Ints) -> Bools:
    """Where a stand-in has replaced the names: one fills a tenth of the labels, and they differ."""
    sizes = pd.Series(people[labels >= 0]).value_counts(sort=False)
    stand_ins = []
    for person in sizes.index[sizes > max(sizes.sum() / 10, MAX_COPIES)]:
        counts = np.bincount(labels[(people == person) & (labels >= 0)])
        if counts.max() < 0.9 * counts.sum():
            stand_ins.append(person)
    return np.isin(people, stand_ins)


def _hash(columns: pd.DataFrame | pd.Series) -> Ints:
    hashes = pd.util.hash_pandas_object(columns, index=False).to_numpy()
    return np.asarray(hashes >> 1, np.int64)


def _join_clusters(people: Ints, clusters: pd.Series) -> Ints:
    """Give one number to everyone who is linked by a chain of clusters and duplicates."""
    own, numbers = pd.factorize(people)
    cluster, _ = pd.factorize(clusters)
    known = cluster >= 0
    size = len(numbers) + cluster.max(initial=0) + 1
    links = np.ones(known.sum()), (own[known], len(numbers) + cluster[known])
    _, parts = sparse.csgraph.connected_components(
        sparse.coo_array(links, shape=(size, size)), directed=False
    )
    return _hash(pd.Series(people).groupby(parts[own]).transform("min"))
