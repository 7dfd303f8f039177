"""A study on a hand-made pack of four published surnames, against sums worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import onomast
from onomast.packs.building import build_pack
from onomast.packs.store import save_pack

GROUPS = ["european", "maori", "chinese", "other"]
JONES, HOTERE, LEE, LI = ROWS = np.array(
    [
        [0.938, 0.054, 0.001, 0.007],
        [0.048, 0.887, 0.000, 0.065],
        [0.481, 0.027, 0.400, 0.092],
        [0.028, 0.001, 0.957, 0.014],
    ]
)
# The sales are LI & JONES; HOTERE; and LEE, LI & LI.
SUMS = {
    "every_person": [1.551, 0.971, 3.272, 0.206],
    "every_case": [0.710, 0.92417, 1.25033, 0.1155],
    "first_named": [0.557, 0.915, 1.357, 0.171],
}
TOWN, COAST = np.array([[600, 100, 300, 0], [100, 300, 100, 0]])
DATASETS = {
    "cells": {"buyer": ["LI & JONES", "Hotere", "Lee, Li and Li", "LI & JONES LTD"]},
    "rows": {
        "buyer": ["Acme Ltd", "Li", "Lee", "Hotere", "Jones", "Li & Li"],
        "sale": ["a", "a", "c", None, "a", "c"],
    },
    "weighted": {"buyer": ["Li & Jones", "Hotere", "Lee"], "w": [3, 1, 0]},
    "labelled": {"buyer": ["Lee"] * 40, "group": ["Māori"] * 10 + ["European"] * 30},
    "clustered": {
        "buyer": ["Lee"] * 80,
        "group": ["Māori"] * 20 + ["European"] * 60,
        "person": np.arange(80) // 2,
    },
    "first_labelled": {"buyer": ["Lee & Li", "Jones"], "group": ["Māori", "European"]},
    "companies": {"buyer": ["Acme Ltd"]},
}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    names = pd.DataFrame(ROWS, columns=["European", "Māori", "Chinese", "Other"])
    names.insert(0, "name", ["JONES", "HOTERE", "LEE", "LI"])
    pack = build_pack(last_names=names.assign(total=1e6))
    pack.manifest["rules"] = {"businesses": ["LTD"]}
    folder = tmp_path_factory.mktemp("pack") / "four"
    save_pack(pack, folder)
    return folder


@pytest.fixture(scope="module")
def table(pack, tmp_path_factory):
    study = onomast.run(
        {name: pd.DataFrame(columns) for name, columns in DATASETS.items()},
        out=tmp_path_factory.mktemp("study"),
        pack=pack,
        last_name="buyer",
        case_id="sale",
        cluster="person",
        weight="w",
        race_ethnicity="group",
        benchmarks=pd.DataFrame([TOWN, COAST], ["town", "coast"], GROUPS).reset_index(),
    )
    return study.table("group_shares")


def rows(table, dataset, estimator="combined", rule="every_person", benchmark="town"):
    keys = ["dataset", "estimator", "rule", "benchmark", "group_name"]
    return table.set_index(keys).sort_index().loc[dataset, estimator, rule, benchmark].loc[GROUPS]


@pytest.mark.parametrize("dataset", ["cells", "rows"])
@pytest.mark.parametrize("estimator", ["weighting", "combined"])
def test_each_rule_gives_its_sum(table, dataset, estimator):
    shares = np.array([np.divide(sums, sum(sums)) for sums in SUMS.values()])
    for (rule, sums), expected in zip(SUMS.items(), shares, strict=True):
        found = rows(table, dataset, estimator, rule)
        np.testing.assert_allclose(found["n_expected"], sums, atol=1e-4)
        np.testing.assert_allclose(found["share"], expected, atol=1e-4)
        np.testing.assert_allclose(found["rule_difference"], np.ptp(shares, axis=0), atol=1e-4)


def test_weights_apply_to_every_person_of_a_record(table):
    expected = {
        "every_person": (3 * LI + 3 * JONES + HOTERE) / 7,
        "every_case": (1.5 * LI + 1.5 * JONES + HOTERE) / 4,
        "first_named": (3 * LI + HOTERE) / 4,
    }
    for rule, shares in expected.items():
        np.testing.assert_allclose(rows(table, "weighted", rule=rule)["share"], shares, atol=1e-4)


def test_ratios_are_to_each_benchmark(table):
    for name, counts in ("town", TOWN), ("coast", COAST):
        found, benchmark = rows(table, "cells", benchmark=name), counts / counts.sum()
        np.testing.assert_allclose(found["benchmark_share"], benchmark)
        for figure, ratio in ("share", "ratio"), ("low", "ratio_low"), ("high", "ratio_high"):
            np.testing.assert_allclose(found[ratio][:3], found[figure][:3] / benchmark[:3])
            assert np.isnan(found[ratio]["other"])


@pytest.mark.parametrize("dataset", ["labelled", "clustered"])
@pytest.mark.parametrize("estimator", ["labels_only", "combined"])
def test_whole_labels_give_the_plain_share_of_forty_people(table, dataset, estimator):
    found = rows(table, dataset, estimator)
    wilson = [binomtest(k, 40).proportion_ci(method="wilson") for k in (30, 10, 0, 0)]
    assert found["share"].tolist() == [0.75, 0.25, 0, 0]
    np.testing.assert_allclose(found[["low", "high"]], wilson, atol=1e-9)


def test_a_label_is_that_of_the_first_person_named(table):
    np.testing.assert_allclose(
        rows(table, "first_labelled")["n_expected"], LI + np.array([1, 1, 0, 0]), atol=1e-4
    )


def test_rows_exist_only_where_they_apply(table):
    rules = table.groupby("dataset")["rule"].nunique()
    assert (rules["cells"], rules["labelled"]) == (3, 1)
    assert "companies" not in rules
    assert set(table.query("dataset == 'cells'")["estimator"]) == {"combined", "weighting"}
    assert set(table.query("is_recommended")["estimator"]) == {"combined"}
