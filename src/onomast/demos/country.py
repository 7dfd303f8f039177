"""An invented country with the 12 groups of the definition `nz`. Names are random syllables."""

from itertools import product

import numpy as np
import pandas as pd

from onomast.stats import Floats, Ints

CITY = "Harbour City"
REGIONS = {CITY: 0.4375, "Northern Hills": 0.25, "Southern Plains": 0.3125}
# Percentages of a typical neighbourhood in the city and elsewhere, and of the city's buyers. Then
# the chances that a surname and a first name come from the largest group's stock.
GROUPS = pd.DataFrame.from_dict(
    {
        "European": (50, 72, 41, 0, 0),
        "Māori": (9, 17, 3.5, 0.5, 0.6),
        "Pacific nfd": (4, 1, 1, 0.25, 0.5),
        "Samoan": (6, 1.3, 1, 0.15, 0.4),
        "Tongan": (3.5, 0.5, 0.5, 0.05, 0.25),
        "Asian nfd": (4, 2, 3, 0.1, 0.4),
        "Chinese": (9.5, 1.7, 36, 0.02, 0.35),
        "Japanese": (0.7, 0.3, 0.5, 0.2, 0.1),
        "Korean": (1.6, 0.4, 2.5, 0.02, 0.25),
        "South Asian": (8.5, 2.2, 9, 0.04, 0.1),
        "Middle Eastern": (1.2, 0.4, 1, 0.03, 0.1),
        "Other": (2, 1.2, 1, 0.5, 0.6),
    },
    orient="index",
    columns=["city", "elsewhere", "buyers", "last", "first"],
)
# Like LEE, some names are shared among neighbouring groups, and marriage spreads a few anywhere.
KIN = (["Pacific nfd", "Samoan", "Tongan"], ["Asian nfd", "Chinese", "Korean"])
SHARED, MARRIED = 0.08, 0.03
# Each group has a stock of one name for this many people of the country.
PEOPLE_PER_NAME = {"last": 100, "first": 1_000}


class Country:
    """Its neighbourhoods are always the same. Each draw of people is a fresh one."""

    def __init__(self, n_people: int) -> None:
        self._rng = rng = np.random.default_rng(0)
        self._n_people, n_places = n_people, min(n_people // 200, 2_240)
        ends = np.cumsum(list(REGIONS.values())) * n_places
        self._regions = np.array(list(REGIONS))[np.searchsorted(ends, np.arange(n_places) + 0.5)]
        self._codes = np.array([str(100_001 + place) for place in range(n_places)])
        usual = np.where(self._regions[:, None] == CITY, GROUPS["city"], GROUPS["elsewhere"])
        mix = usual * rng.lognormal(0, 1, usual.shape)
        self._mix: Floats = mix / mix.sum(axis=1, keepdims=True)
        self._sizes = {kind: n_people // people for kind, people in PEOPLE_PER_NAME.items()}
        self._stocks = {kind: self._stock(size) for kind, size in self._sizes.items()}

    def census(self) -> pd.DataFrame:
        """Each neighbourhood's residents, rounded to threes."""
        residents = 3 * np.round(self._mix * self._n_people / len(self._mix) / 3).astype(np.int64)
        places = pd.DataFrame({"neighbourhood": self._codes, "region": self._regions})
        return places.join(pd.DataFrame(residents, columns=GROUPS.index))

    def people(self, n: int) -> pd.DataFrame:
        """Residents drawn at random, with their true `ethnicity`."""
        cells = self._rng.choice(self._mix.size, n, p=self._mix.ravel() / len(self._mix))
        places, groups = np.divmod(cells, len(GROUPS))
        middles = self._names("first", groups).where(self._rng.random(n) < 0.7)
        return pd.DataFrame(
            {
                "first_name": self._names("first", groups),
                "middle_name": middles,
                "last_name": self._names("last", groups),
                "place": pd.Series(self._codes).array.take(places),
                "ethnicity": GROUPS.index.array.take(groups),
            }
        )

    def known_names(self, n: int = 5) -> pd.DataFrame:
        """Each group's commonest surnames, which a local analyst could list."""
        starts = np.arange(len(GROUPS)) * self._sizes["last"]
        names = self._stocks["last"].array.take((starts[:, None] + np.arange(n)).ravel())
        return pd.DataFrame({"name": names, "group": GROUPS.index.repeat(n)})

    def sales(self, n: int) -> pd.DataFrame:
        """House sales in the city: one cell of one to three surnames, with the planted mix."""
        ends = GROUPS["buyers"].cumsum().to_numpy() * n / 100
        groups = self._rng.permutation(np.searchsorted(ends, np.arange(n) + 0.5))
        first = self._names("last", groups)
        buyers = first.copy()
        for is_there in self._rng.random(n) < np.array([[0.5], [0.07]]):
            theirs = np.where(self._rng.random(n) < 0.85, groups, self._rng.permutation(groups))
            name = self._names("last", theirs).mask(self._rng.random(n) < 0.3, first)
            buyers[is_there] += " & " + name[is_there]
        return pd.DataFrame({"sale": np.arange(1, n + 1), "buyers": buyers.str.upper()})

    def _stock(self, size: int) -> pd.Series:
        """`size` names for each group in turn, from syllables that the group favours."""
        syllables = np.array(["".join(s) for s in product("bdfghklmnprstvwz", "aeiou", ["", "n"])])
        stocks = []
        for _ in GROUPS.index:
            favoured = self._rng.dirichlet(np.full(len(syllables), 0.3))
            a, b, c, d = self._rng.choice(syllables, (4, size), p=favoured)
            stocks.append(a + b + c + np.where(np.arange(size) < 100, "", d))
        return pd.Series(np.concatenate(stocks)).str.title()

    def _names(self, kind: str, groups: Ints) -> pd.Series:
        rng, size, stocks = self._rng, self._sizes[kind], groups.copy()
        for kin in map(GROUPS.index.get_indexer, map(pd.Index, KIN)):
            is_shared = np.isin(groups, kin) & (rng.random(len(groups)) < SHARED)
            stocks[is_shared] = rng.choice(kin, is_shared.sum())
        stocks[rng.random(len(groups)) < GROUPS[kind].to_numpy()[groups]] = 0
        is_married = rng.random(len(groups)) < MARRIED
        stocks[is_married] = rng.choice(len(GROUPS), is_married.sum(), p=GROUPS["city"] / 100)
        zipf = 1 / (np.arange(size) + 5.0) ** 1.1
        ranks = rng.choice(size, len(groups), p=zipf / zipf.sum())
        return pd.Series(self._stocks[kind].array.take(stocks * size + ranks))
