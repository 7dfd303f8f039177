"""Datasets at the edges, in one study."""

import numpy as np
import pandas as pd
import pytest

import onomast


def people(**groups):
    labels = np.repeat(list(groups), list(groups.values()))
    names = np.resize(["Miller", "Washington", "Garcia", "Olson", "Nguyen"], len(labels))
    won = np.resize(["yes", "no"], len(labels))
    return pd.DataFrame({"last_name": names, "label": labels, "won": won, "w": 1.0})


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    files = {
        "one": people(white=1),
        "firms": people(white=20).assign(last_name="Acme Holdings LLC"),
        "unweighed": people(white=40, black=20, asian=20).assign(w=[1] * 62 + [0] * 18),
        "losers": people(white=30, black=30).assign(won="no"),
        "pair": people(white=200, black=3),
        "few_white": people(white=3, black=50, asian=100),
    }
    out = tmp_path_factory.mktemp("edges")
    return onomast.run(files, out=out, race_ethnicity="label", weight="w", outcomes=["won"])


def public(study, name):
    return pd.read_csv(study.path / f"{name}.csv").set_index(["dataset", "method"]).sort_index()


def test_a_record_of_no_weight_is_no_label_and_covers_nobody(study):
    groups = study.table("classification").query("dataset == 'unweighed' and method == 'full'")
    assert groups.set_index("group_name").n[["white", "black", "asian"]].tolist() == [40, 20, 2]
    shown = public(study, "classification").loc["unweighed", "full"].query("not is_suppressed")
    assert shown.group_name.tolist() == ["white"]


def test_a_level_that_nobody_in_a_dataset_has_is_a_rate_of_zero(study):
    rows = study.table("disparities").query("dataset == 'losers' and is_recommended")
    black = rows[rows.group_name == "black"].set_index("level")
    assert black.estimate.to_dict() == pytest.approx({"no": 1, "yes": 0})
    assert black.high["yes"] == pytest.approx(1.96**2 / (30 + 1.96**2), abs=1e-4)


def test_no_accuracy_gives_back_a_hidden_share(study):
    stored = study.table("method_scores").set_index(["dataset", "method"])
    scores = public(study, "method_scores")
    assert stored.baseline_accuracy["pair", "full"] == pytest.approx(200 / 203)
    assert scores.loc["pair"].baseline_accuracy.isna().all()
    assert scores.baseline_accuracy["few_white", "full"] == pytest.approx(100 / 153)
    # With no places, `geography` guesses white for everyone.
    assert stored.accuracy["few_white", "geography"] == pytest.approx(3 / 153)
    assert np.isnan(scores.accuracy["few_white", "geography"])
    assert scores.accuracy["few_white", "full"] > 0
    # Its log loss is each group's count times a published figure.
    assert scores.loc[("few_white", "geography"), ["log_loss", "brier", "share_error"]].isna().all()
    assert scores.log_loss["few_white", "full"] > 0


def test_one_record_is_a_study_and_businesses_alone_are_only_scored(study):
    shares = study.table("group_shares").query("is_recommended and group_name == 'white'")
    assert shares.set_index("dataset").share["one"] == 1
    assert "firms" not in set(shares.dataset)
    assert (study.table("completed_records").dataset == "firms").sum() == 20
