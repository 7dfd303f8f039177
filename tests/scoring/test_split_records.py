"""The macro `split_records`, as the command stores it, against hand arithmetic."""

import numpy as np
import pandas as pd
import pytest

from onomast.engine import open_engine
from onomast.packs.store import save_pack
from onomast.reference.manifest import read_manifest
from onomast.reference.store import Pack

RACES = ["white", "black", "asian", "aian", "other"]
NATION = np.array([0.2, 0.05, 0.01, 0.01, 0.73])
P = {"white": 0.3, "black": 0.2, "asian": 0, "aian": 0, "other": 0.1, "hispanic": 0.4}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    places = pd.DataFrame(
        [("county", "11001", "", ""), *(("zip", z, "county", "11001") for z in ("20001", "20002"))],
        columns=["level", "code", "parent_level", "parent_code"],
    ).assign(**dict.fromkeys(P, 10))
    races = pd.DataFrame(
        [
            ("nation", "all", *(100 * NATION - 1).round()),
            ("county", "11001", 300, 0, 0, 0, 0),
            ("zip", "20001", 0, 100, 0, 0, 0),
        ],
        columns=["level", "code", *RACES],
    )
    save_pack(Pack(read_manifest("us"), {"places": places, "hispanic_races": races}), folder)
    with open_engine(str(folder)) as engine:
        yield engine


def complete(engine, rows, rule="bayes", **form):
    """Rows of race_label and is_hispanic, with the probabilities P and no place unless given."""
    usual = {"dataset": "d", "place_id": None} | {f"p_{g}": p for g, p in P.items()}
    records = pd.DataFrame([usual | row for row in rows]).rename_axis("record_id").reset_index()
    types = {"place_id": "string", "race_label": "string", "is_hispanic": "boolean"}
    form = {"hispanic_tilt": 1.0, "others_tilt": 1.0, "unmarked": 1.0} | form
    engine.con.register("refined", records.reindex(columns=list({*records, *types})).astype(types))
    engine.con.register("forms", pd.DataFrame({"dataset": "d", "race": RACES, **form}))
    engine.con.execute("set variable split_rule = ?", [rule])
    return engine.con.sql(engine.stored("completed")).df()


@pytest.mark.parametrize(
    ("race", "is_hispanic", "rule", "p_hispanic", "races"),
    [
        (None, None, "bayes", 0.4, [0.3 + 0.08, 0.2 + 0.02, 0.004, 0.004, 0.1 + 0.292]),
        ("white", None, "bayes", 0.08 / (0.08 + 0.3), [1, 0, 0, 0, 0]),
        ("black", None, "bayes", 0.02 / (0.02 + 0.2), [0, 1, 0, 0, 0]),
        ("black", None, "simple", 0.4, [0, 1, 0, 0, 0]),
        (None, True, "bayes", 1, NATION),
        (None, False, "bayes", 0, [3 / 6, 2 / 6, 0, 0, 1 / 6]),
        ("black", True, "bayes", 1, [0, 1, 0, 0, 0]),
        ("asian", False, "simple", 0, [0, 0, 1, 0, 0]),
    ],
)
def test_each_case_by_hand(engine, race, is_hispanic, rule, p_hispanic, races):
    found = complete(engine, [{"race_label": race, "is_hispanic": is_hispanic}], rule).iloc[0]
    assert found["p_hispanic"] == pytest.approx(p_hispanic)
    assert [found[f"p_race_{race}"] for race in RACES] == pytest.approx(races)
    assert sum(found[f"p_{g}"] for g in P) == pytest.approx(1)


def test_a_form_reweights_both_sides(engine):
    form = {"hispanic_tilt": [5, 1, 1, 1, 1], "others_tilt": [1, 2, 1, 1, 1], "unmarked": 0.5}
    found = complete(engine, [{"race_label": "white"}], **form)
    yes, no = 0.4 * 0.5 * 1 / 1.8, 0.6 * 0.3 / 0.8
    assert found["p_hispanic"].item() == pytest.approx(yes / (yes + no))


def test_local_counts_are_shrunk_towards_the_wider_area(engine):
    places = [None, "zip:9", "zip:20002", "zip:20001"]
    found = complete(engine, [{"place_id": place, "is_hispanic": True} for place in places])
    county = (300 + 100 * 0.2) / 400
    assert list(found["p_race_white"]) == pytest.approx([0.2, 0.2, county, 100 * county / 200])


def test_any_mix_of_zeros_and_blanks_gives_probabilities_that_keep_what_was_recorded(engine):
    rng = np.random.default_rng(0)
    p = rng.random((500, 6)) * (rng.random((500, 6)) < 0.4)
    p[p.sum(axis=1) == 0, 5] = 1
    rows = pd.DataFrame(p / p.sum(axis=1, keepdims=True), columns=[f"p_{g}" for g in P]).assign(
        race_label=rng.choice([None, *RACES], 500), is_hispanic=rng.choice([None, True, False], 500)
    )
    found = complete(engine, rows.to_dict("records"))
    races = found[[f"p_race_{race}" for race in RACES]].set_axis(RACES, axis=1)
    np.testing.assert_allclose([found[rows.columns[:6]].sum(axis=1), races.sum(axis=1)], 1)
    assert (found >= 0).all(axis=None)
    assert all(races.at[i, race] == 1 for i, race in rows["race_label"].dropna().items())
    recorded = rows["is_hispanic"].dropna()
    assert (found.loc[recorded.index, "p_hispanic"] == recorded).all()
