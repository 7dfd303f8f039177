"""Each method against hand arithmetic, and against the R packages."""

import numpy as np
import pandas as pd
import pytest

import onomast
from onomast.packs.spelling import spelling_evidence
from onomast.packs.store import save_pack
from onomast.reference.store import Pack, load_pack

GROUPS = ["white", "black", "hispanic", "asian", "aian", "other"]
OTHERS = "ALL OTHER NAMES"


def saved(folder, groups, tables, **manifest):
    groups = [{"name": group, "slug": group} for group in groups]
    manifest = {
        "format": 1,
        "name": "test",
        "groups": groups,
        "levels": [{"name": "area"}],
    } | manifest
    tables["places"] = tables["places"].assign(level="area", parent_level="", parent_code="")
    save_pack(Pack(manifest, tables), folder)
    return folder


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    def table(key, *rows):
        return pd.DataFrame(rows, columns=[key, "a", "b"])

    tables = {
        "last_names": table("name", ("Ash", 30, 10), ("Elm", 0, 40), (OTHERS, 70, 50)),
        "first_names": table("name", ("Kit", 10, 40), (OTHERS, 90, 60)),
        "places": table("code", ("North", 60, 20), ("South", 20, 0)),
    }
    folder = tmp_path_factory.mktemp("a pack's [folder] {{ x }}")
    settings = {"weights": {"first": 0.5, "middle": 0.25}, "smoothing": {"names": 2, "places": 10}}
    return saved(folder, ["a", "b"], tables, **settings)


def odds(pack, method, **record):
    row = onomast.impute(pd.DataFrame([record]), method, pack=pack, explain=True).iloc[0]
    return row, row["p_a"] / row["p_b"] if row["p_b"] else np.inf


KIT_ASH = {"first_name": "Kit", "last_name": "Ash", "area": "north"}


@pytest.mark.parametrize(
    ("method", "record", "expected"),
    [
        ("surname", KIT_ASH, 30 / 10),
        ("geography", KIT_ASH, 60 / 20),
        ("bisg", KIT_ASH, 3 * 3),
        ("bifsg", KIT_ASH, 3 * 3 / 4),
        ("bifsg", KIT_ASH | {"middle_name": "Kit"}, 3 * 3 / 4),
        ("bisg", KIT_ASH | {"last_name": "Yew"}, 3 * 70 / 50),
        ("bisg", KIT_ASH | {"last_name": None}, 3),
        ("bisg", KIT_ASH | {"area": "West"}, 80 / 20 * 3),
        ("bisg", KIT_ASH | {"area": "South"}, np.inf),
    ],
)
def test_textbook_methods(pack, method, record, expected):
    assert odds(pack, method, **record)[1] == pytest.approx(expected, rel=1e-12)


def test_zeros_that_clash_still_give_an_answer(pack):
    row, _ = odds(pack, "bisg", last_name="Elm", area="South")
    assert row["p_a"] + row["p_b"] == pytest.approx(1)


def test_full_smooths_weights_and_explains(pack):
    row, result = odds(
        pack, "full", first_name="Kit", middle_name="Ash", last_name="Elm", area="South"
    )
    place = (20 + 10 * 81 / 102) / (0 + 10 * 21 / 102)
    last = place * (0 + 1) / (40 + 1)
    first = last * ((10 + 1) / (40 + 1)) ** 0.5
    assert result == pytest.approx(first * ((30 + 1) / (10 + 1)) ** 0.25)
    for step, expected in {"place": place, "last": last, "first": first}.items():
        assert row[f"p_after_{step}_a"] / row[f"p_after_{step}_b"] == pytest.approx(expected)


def test_two_parts_count_for_the_root_of_two(pack):
    row, result = odds(pack, "full", last_name="Ash-Elm")
    prior = row["p_after_place_a"] / row["p_after_place_b"]
    assert result / prior == pytest.approx((31 / 11 * 1 / 41) ** 0.5**0.5)


def test_the_sql_applies_the_spelling_model_as_it_was_fitted():
    us = load_pack("us")
    rng = np.random.default_rng(0)
    names = pd.Series(["".join(rng.choice(list("AEIOUKSTNZQ"), 9)) for _ in range(200)])
    counts = us.tables["last_names"].set_index("name")[GROUPS]
    unlisted = counts.loc[OTHERS] / counts.sum()
    spelt = spelling_evidence(us.tables["spelling"].query("kind == 'last'"), names, GROUPS)
    scored = (
        onomast.impute(pd.DataFrame({"last_name": [*names, None]})).filter(like="p_").to_numpy()
    )
    prior, settings = scored[-1], us.manifest["smoothing"]
    strays = settings["strays"] + (1 - settings["strays"]) * settings["spouses"] / 2
    expected = prior * unlisted.to_numpy() * np.exp(spelt)
    expected = (1 - strays) * expected / expected.sum(axis=1, keepdims=True) + strays * prior
    np.testing.assert_allclose(scored[:-1], expected, atol=1e-6)


def test_published_figures_come_back():
    records = pd.DataFrame({"last_name": ["Smith", "Garcia"], "zip": "19104"})
    surname = onomast.impute(records, "surname")
    assert [surname["p_white"][0], surname["p_hispanic"][1]] == pytest.approx(
        [0.6799, 0.912], abs=2e-4
    )
    assert onomast.impute(records, "geography")["p_hispanic"][0] == pytest.approx(3176 / 50248)


def test_us4_is_the_sum_of_its_parts():
    records = pd.DataFrame({"last_name": ["Begay", "Tran", "Okonkwoji"], "zip": "87301"})
    six, four = onomast.impute(records), onomast.impute(records, pack="us4")
    assert list(four.filter(regex="^p_")) == ["p_white", "p_black", "p_hispanic", "p_other"]
    np.testing.assert_allclose(four["p_other"], six[["p_asian", "p_aian", "p_other"]].sum(axis=1))


@pytest.mark.parametrize(
    ("merged", "goldens"),
    [
        (False, {"bisg": ("bisg", [])}),
        (
            True,
            {
                "wru_bisg": ("bisg", []),
                "wru_bifsg": ("bifsg", ["middle"]),
                "wru_bifsg_middle": ("bifsg", []),
            },
        ),
    ],
)
def test_goldens(shared, tmp_path, merged, goldens):
    def counts(name):
        table = pd.read_csv(shared / "golden" / f"{name}_counts.csv").rename(
            columns={"place": "code"}
        )
        return table.assign(other=table["other"] + merged * table["aian"])

    groups = [group for group in GROUPS if group != "aian" or not merged]
    files = {
        "last_names": "surname",
        "first_names": "first",
        "middle_names": "middle",
        "places": "place",
    }
    pack = saved(tmp_path, groups, {table: counts(name) for table, name in files.items()})
    records = pd.read_csv(shared / "golden" / "records.csv")
    for golden, (method, ignore) in goldens.items():
        result = onomast.impute(records, method, pack=pack, ignore=ignore)
        expected = pd.read_csv(shared / "golden" / f"{golden}.csv.gz")[groups]
        np.testing.assert_allclose(result[[f"p_{g}" for g in groups]], expected, atol=1e-9, rtol=0)
