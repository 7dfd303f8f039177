import shutil

import pytest


@pytest.fixture(scope="module")
def verdicts(islands, table):
    return table(islands.database, "verdicts").set_index(["dataset", "group_name"]).sort_index()


@pytest.mark.parametrize(
    ("dataset", "group", "verdict", "words"),
    [
        ("sound", "kea", "publish", "Labels correct its figures"),
        ("sound", "weka", "publish", "Labels correct its figures"),
        ("sound", "moa", "withhold", "fewer than 30 people"),
        ("twin", "tui", "publish", 'labels in "sound"'),
        ("faraway", "kea", "caution", "differ from the unlabelled"),
        ("selective", "tui", "withhold", "differ from the unlabelled"),
        ("selective", "kea", "caution", "differ from the unlabelled"),  # most kea have a label
        ("skewed", "kea", "publish", "Labels correct"),  # though its probabilities overcount it
        ("skewed", "weka", "caution", "Fewer than 100 labelled"),
        ("recorded", "tui", "publish", "recorded here"),
        ("garbled", "kea", "withhold", "Too few names"),
    ],
)
def test_each_verdict_has_its_reason(verdicts, dataset, group, verdict, words):
    found = verdicts.loc[(dataset, group)]
    assert found["verdict"] == verdict, found["reason"]
    assert words in found["reason"]


def test_every_dataset_has_one_verdict_for_each_group(verdicts, islands):
    assert verdicts.index.is_unique
    assert len(verdicts) == islands.records["source"].nunique() * len(islands.groups)


def test_share_error_is_the_miss_relative_to_the_group(verdicts, islands):
    labelled = islands.records.query("source == 'skewed'").dropna(subset="label")
    # Pr(kea | surname) by Bayes' rule, from the figures in conftest.py.
    chances = {"ALPHA": 0.564 / 0.5872, "BRAVO": 0.024 / 0.3052, "CHARLIE": 0.006 / 0.09736}
    predicted = labelled["last_name"].map(chances | {"DELTA": 0.006 / 0.01024}).sum()
    expected = predicted / (labelled["label"] == "kea").sum() - 1
    assert verdicts.loc[("skewed", "kea"), "share_error"] == pytest.approx(expected, abs=2e-3)


def test_distance_is_the_share_of_records_that_would_have_to_change(verdicts, islands):
    records = islands.records.query("source == 'selective'")
    known, rest = (records["last_name"] == "ALPHA").groupby(records["label"].isna()).mean()
    assert verdicts.loc[("selective", "kea"), "distance"] == pytest.approx(known - rest, abs=0.02)
    assert verdicts.loc[("sound", "kea"), "distance"] < 0.02


def test_thin_coverage_publishes_no_group(islands, table, tmp_path):
    copy = shutil.copy(islands.database, tmp_path)
    islands.dbt("-s", "verdicts", database=copy, min_labels=50_000)
    verdicts = table(copy, "verdicts")
    assert set(verdicts["verdict"]) == {"caution", "withhold"}
    verdicts = verdicts.query("verdict == 'caution'")
    assert verdicts["reason"].str.contains("fewer than 50000 labelled").all()
