"""What release 0.2.0 stored still opens, and gives what it gave. store_release.py made it."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

import onomast
from onomast import cli

STORED = Path(__file__).with_name("0.2.0")


@pytest.fixture
def unpack(tmp_path):
    def unpack(name):
        with ZipFile(STORED / f"{name}.zip") as archive:
            archive.extractall(tmp_path / name)
        return tmp_path / name

    return unpack


def assert_scores_as_then(then, **options):
    then = then.reset_index(drop=True)
    columns = list(then.filter(regex="^p_"))
    now = onomast.impute(then.drop(columns=then.filter(regex="^p_|_match$")), **options)
    pd.testing.assert_frame_equal(now[columns], then[columns], rtol=0, atol=1e-9)


def in_order(table):
    return table.sort_values(list(table), ignore_index=True)


@pytest.mark.parametrize("method", ["bisg", "full"])
def test_the_pack_scores_as_it_did(unpack, method):
    then = pd.read_csv(STORED / "pack_scores.csv", dtype={"place": str})
    then, options = then[then.pop("method") == method], {"method": method, "pack": unpack("pack")}
    if method == "bisg":
        # A double surname was unlisted, and now counts as its first listed part.
        doubles = then[then["last_name"].str.contains("-", na=False)]
        singles = doubles[["last_name", "place"]].replace("-.*", "", regex=True)
        then.update(onomast.impute(singles, **options).filter(regex="^p_"))
    assert_scores_as_then(then, **options)


def test_the_pack_is_described(unpack, capsys):
    assert cli.main(["pack", "show", str(unpack("pack"))]) == 0
    shown = capsys.readouterr().out
    for fact in "Invented", "p_coast", "81, held by 18,870 people", "ward 4, region 2":
        assert fact in shown


def test_the_model_scores_as_it_did_with_its_trees_and_features(unpack):
    model = unpack("model") / "model.json"
    content = json.loads(model.read_text())
    assert content["trees"] and content["features"] == ["age", "shift"]
    then = pd.read_csv(STORED / "model_scores.csv", dtype={"zip": str, "age": "Int64"})
    assert_scores_as_then(then, model=model)


def test_the_study_gives_the_tables_that_it_gave(unpack):
    study, then = onomast.Study(unpack("study")), unpack("study_tables")
    assert study.report.is_file()
    assert sorted(study.tables()) == sorted(path.stem for path in then.iterdir())
    for name in study.tables():
        now = pd.read_csv(io.StringIO(study.table(name).to_csv(index=False)))
        expected = pd.read_csv(then / f"{name}.csv")
        pd.testing.assert_frame_equal(in_order(now), in_order(expected), check_exact=True, obj=name)


@pytest.mark.parametrize(("min_labels", "status"), [(600, 0), (601, 1)])
def test_the_study_is_checked_on_its_600_labels(unpack, min_labels, status):
    flags = [f"--min-labels={min_labels}", "--min-group-share=0.1"]
    assert cli.main(["check", str(unpack("study")), *flags]) == status


def test_a_rerun_replaces_the_study_and_keeps_the_users_files(unpack):
    folder = unpack("study")
    report = (folder / "report.html").read_bytes()
    (folder / "notes.txt").write_text("mine")
    assert "evicted" in (folder / "disparities.csv").read_text()
    study = onomast.run(pd.read_csv(STORED / "records.csv", dtype=str, nrows=50), folder)
    assert len(study.table("completed_records")) == 50
    assert study.report.read_bytes() != report
    assert "evicted" not in (folder / "disparities.csv").read_text()
    assert (folder / "notes.txt").read_text() == "mine"
