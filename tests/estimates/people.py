"""Invented people whose groups are known, with names and ZIPs drawn from the US pack."""

from functools import cache

import numpy as np
import pandas as pd

from onomast.reference.store import ALL_OTHER_NAMES, load_pack

GROUPS = ["white", "black", "hispanic", "asian"]
RATES = np.array([0.2, 0.45, 0.35, 0.15])
ZIPS = ["19104", "60619", "77036", "94112", "10025", "30318", "55105"]


@cache
def _tables():
    tables = load_pack("us").tables
    places = tables["places"].query("level == 'zip'").set_index("code")[GROUPS]
    names = {
        kind: tables[f"{kind}_names"].query(f"name != {ALL_OTHER_NAMES!r}")
        for kind in ("first", "last")
    }
    return places, names


def generate(n, seed, odds=1, zips=ZIPS):
    """`odds` are each group's chance of being in the file, beside its residents'."""
    rng, (places, names) = np.random.default_rng(seed), _tables()
    counts = places.loc[zips] * odds
    cell = rng.choice(counts.size, n, p=(counts / counts.sum().sum()).to_numpy().ravel())
    group = cell % 4
    people = pd.DataFrame({"zip": counts.index[cell // 4], "group": np.array(GROUPS)[group]})
    for kind, table in names.items():
        for name in GROUPS:
            here = people.group == name
            drawn = table.name.sample(
                here.sum(), replace=True, weights=table[name], random_state=rng
            )
            people.loc[here, f"{kind}_name"] = drawn.to_numpy()
    senior = rng.random(n) < np.array([0.6, 0.3, 0.3, 0.5])[group]
    return people.assign(
        evicted=np.where(rng.random(n) < RATES[group], "Y", "N"),
        pay=(40 + 20 * senior + rng.normal(0, 5, n)).round(1),
        grade=np.where(senior, "senior", "junior"),
        court=rng.choice(["North", "South <b>", None], n),
        w=rng.integers(1, 4, n),
        person=np.arange(n).astype(str),
    )
