"""No name gets out, users' text stays text, and small cells stay hidden."""

import csv

import pandas as pd
import pytest

from onomast.publish.report import PUBLIC
from onomast.publish.report.export import write_csv


def holding(name, paths):
    files = [path for path in paths if path.is_file()]
    assert len(files) > 10
    return [path.name for path in files if name.lower().encode() in path.read_bytes().lower()]


def test_a_planted_name_is_in_no_file_of_a_study_and_not_printed(courts):
    assert courts.planted in (courts.out.parent / "evictions.csv").read_text()
    assert holding(courts.planted, courts.out.rglob("*")) == []
    assert courts.planted.lower() not in courts.output.lower()


def test_a_planted_name_is_in_none_of_dbts_logs_or_artefacts(courts, islands):
    assert courts.planted in set(islands.records["last_name"])
    paths = [*(islands.folder / "logs").rglob("*"), *(islands.folder / "target").rglob("*")]
    assert holding(courts.planted, paths) == []
    assert courts.planted.lower() not in islands.output.lower()


@pytest.fixture(scope="module")
def public(courts):
    return {name: pd.read_csv(courts.out / f"{name}.csv") for name in PUBLIC}


def test_headers_file_names_and_values_stay_text(courts, table, public):
    stored = table(courts.database, "disparities")
    assert set(stored["outcome"]) == {courts.hostile}
    assert courts.hostile in set(stored["stratum"])
    assert courts.small in set(stored["dataset"])
    assert set(public["disparities"]["outcome"]) == {"'" + courts.hostile}
    for name, rows in public.items():
        texts = rows.select_dtypes("str").stack().dropna()
        assert not texts.str.match(r"[=+@]|-\D").any(), name
    for page in courts.out.rglob("*.html"):
        assert "<img" not in page.read_text(encoding="utf-8")
        assert "small<i>" not in page.read_text(encoding="utf-8")


def test_a_spreadsheet_is_given_no_formula_and_numbers_are_left_alone(tmp_path):
    runs = ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\t1", "\r=1", "-1\n=1"]
    stays = ["-1", "+2.5", "a=b", "Māori", "two\rlines"]
    write_csv(pd.DataFrame({"text": [*runs, *stays, None], "n": -0.5}), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as file:
        texts, numbers = zip(*list(csv.reader(file))[1:], strict=True)
    assert texts == (*("'" + text for text in runs), *stays, "")
    assert set(numbers) == {"-0.5"}


def paired(courts, table, public, name, keys):
    """The published rows, each with the true size of its cell as `people`."""
    stored = table(courts.database, name).rename(columns={"n": "people", "n_used": "people"})
    texts = stored[keys].select_dtypes("str").replace("^=", "'=", regex=True)
    return public[name].merge(stored.assign(**texts)[[*keys, "people"]], on=keys, validate="1:1")


@pytest.mark.parametrize(
    ("name", "scope", "sides"),
    [
        ("classification", ["method"], ["group_name"]),
        ("calibration", ["method", "group_name"], ["bin"]),
        ("confusion", ["method"], ["true_group", "predicted_group"]),
        ("group_shares", ["estimator", "rule", "benchmark"], ["group_name"]),
        ("disparities", ["estimator", "level"], ["stratum", "group_name"]),
        ("match_rates", ["evidence"], ["matched_on"]),
    ],
)
def test_small_cells_are_blank_and_never_alone(courts, table, public, name, scope, sides):
    rows = paired(courts, table, public, name, ["dataset", *scope, *sides])
    hidden = rows["is_suppressed"]
    assert hidden[rows["people"] < 10.999].all()
    assert not hidden.all()
    figures = rows.select_dtypes("number").filter(regex="^(?!bin|people|benchmark_share|value)")
    assert figures[hidden].isna().all(axis=None)
    if name == "confusion":
        rows = rows[rows["true_group"] != rows["predicted_group"]]
    for side in sides:
        others = ["dataset", *scope, *(key for key in sides if key != side)]
        for _, line in rows[rows["people"] > 1e-6].groupby(others, dropna=False):
            secret = line.loc[line["is_suppressed"], "people"]
            if 0 < len(secret) < len(line) and side != "stratum":
                assert len(secret) > 1
                assert secret.sum() >= 10.999


def test_a_small_group_has_no_figure_in_any_table(courts, table, public):
    coverage = table(courts.database, "audit_coverage").set_index(["dataset", "group_name"])
    small = coverage.loc[courts.small].query("0 < n_labelled < 11").index
    assert len(small) > 0
    for name, rows in public.items():
        is_about = (
            rows.filter(regex="^(group_name|true_group|other_group)$").isin(small).any(axis=1)
        )
        rows = rows[is_about & (rows["dataset"] == "'" + courts.small)]
        figures = rows.select_dtypes("number").filter(
            regex="^(?!bin|threshold|benchmark_share|value)"
        )
        assert figures.isna().all(axis=None), name


def test_a_small_stratum_is_not_named_and_cannot_be_had_from_the_others(courts, table, public):
    assert "Judge Rarely" in set(table(courts.database, "disparities")["stratum"])
    shared = [path for path in courts.out.rglob("*") if path != courts.database]
    assert holding("Judge Rarely", shared) == []
    rows = public["disparities"].query("dataset == 'evictions' and estimator == 'weighting'")
    assert rows.groupby("group_name")["is_suppressed"].any().all()
    assert rows[rows["stratum"].isna()].set_index("group_name")["estimate"]["white"].notna().all()
