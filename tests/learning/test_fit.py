"""`fit`, model files and `learned` in a study, on the crash demo's generated records."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import onomast
from onomast import OnomastError
from onomast.cli import main
from onomast.demos import crashes
from onomast.learning.model import load_model
from onomast.reference.manifest import read_manifest

GROUPS = list(crashes.SHARES)
P = [f"p_{g}" for g in GROUPS]
US4 = {"pack": "us4", "race_ethnicity": "race_ethnicity"}


@pytest.fixture(scope="module")
def deaths():
    records = crashes.generate(12_000, seed=1)
    # Only trees can learn that two groups swap at night.
    swapped = records.race_ethnicity.replace({"black": "hispanic", "hispanic": "black"})
    records["race_ethnicity"] = swapped.where(records.night, records.race_ethnicity)
    return records.assign(last_name="Quixotique", officer="Zebedee Plantagenet")


@pytest.fixture(scope="module")
def model_file(deaths, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    deaths[:9000].to_csv(folder / "deaths.csv", index=False)
    flags = [f"--feature={name}" for name in [*crashes.FEATURES, "officer"]]
    argv = ["fit", f"{folder}/deaths.csv", "-o", f"{folder}/model.json", "--pack", "us4"]
    assert main([*argv, "--race-ethnicity", "race_ethnicity", *flags]) == 0
    return folder / "model.json"


def loss(records):
    known = records[records.race_ethnicity != "unknown"]
    return log_loss(known.race_ethnicity.map(GROUPS.index), known[P])


def test_a_saved_model_scores_new_people_as_its_file_says(deaths, model_file):
    content, rest = json.loads(model_file.read_text()), deaths[9000:]
    assert (content["format"], content["pack"], content["groups"]) == (1, "us4", GROUPS)
    assert content["features"] == [*crashes.FEATURES, "officer"]
    assert content["trees"]
    learned = loss(onomast.impute(rest, pack="us4", model=model_file))
    assert learned == pytest.approx(content["scores"]["learned"]["log_loss"], abs=0.04)
    assert learned < loss(onomast.impute(rest, pack="us4")) - 0.1
    full = loss(onomast.impute(deaths[:9000], pack="us4"))
    assert content["scores"]["full"]["log_loss"] == pytest.approx(full, abs=1e-3)


def test_python_and_the_command_fit_the_same_model(deaths, model_file):
    model = onomast.fit(deaths[:9000], features=[*crashes.FEATURES, "officer"], **US4)
    ours, saved = (onomast.impute(deaths[-50:], pack="us4", model=m) for m in (model, model_file))
    np.testing.assert_allclose(ours[P], saved[P], atol=1e-9)


def test_a_feature_may_have_the_name_of_one_of_our_own_columns(deaths):
    ours = {"age": "weight", "rural": "label", "night": "place_id"}
    results = []
    for records, features in (
        (deaths[:600], [*ours]),
        (deaths[:600].rename(columns=ours), [*ours.values()]),
    ):
        model = onomast.fit(records, features=features, **US4)
        results.append(onomast.impute(records, pack="us4", model=model)[P])
    pd.testing.assert_frame_equal(*results)


def test_the_file_holds_no_names_nor_any_cell_text(model_file):
    text = model_file.read_text().lower()
    assert not any(word in text for word in ("quixotique", "plantagenet", "pedestrian"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace("leaf_value=", "leaf_value=9", 1), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2"),
        (lambda _: "[]", "damaged"),
        (lambda _: "", "damaged"),
    ],
)
def test_a_damaged_file_is_refused(model_file, tmp_path, damage, message):
    (tmp_path / "bad.json").write_text(damage(model_file.read_text()))
    with pytest.raises(OnomastError, match=message):
        load_model(tmp_path / "bad.json", read_manifest("us4"))


def test_a_mismatched_pack_or_feature_is_refused(deaths, model_file):
    with pytest.raises(OnomastError, match='fitted with the pack "us4"'):
        load_model(model_file, read_manifest("us"))
    with pytest.raises(OnomastError, match='"age"'):
        onomast.impute(deaths[:200].drop(columns="age"), pack="us4", model=model_file)
    with pytest.raises(OnomastError, match='No value of "person_type"'):
        onomast.impute(deaths[:200].assign(person_type=1), pack="us4", model=model_file)


def test_a_run_of_new_values_is_not_another_coding(deaths, model_file, monkeypatch):
    monkeypatch.setattr("onomast.api.refining.BATCH", 200)
    records = deaths[:400].assign(person_type=[*deaths.person_type[:200], *["rider"] * 200])
    scored = onomast.impute(records, pack="us4", model=model_file)
    known = onomast.impute(records[:200], pack="us4", model=model_file)
    np.testing.assert_allclose(scored[P][:200], known[P])


def test_a_correction_that_does_not_win_is_not_kept(deaths):
    # Each group is held out whole, so a correction can only point away from it.
    given = deaths[:500].drop(columns="last_name").assign(team=deaths.race_ethnicity)
    records = onomast.impute(given, pack="us4")
    model = onomast.fit(given, cluster="team", **US4)
    assert not model.beats_full
    np.testing.assert_allclose(
        onomast.impute(given, pack="us4", model=model)[P], records[P], atol=1e-4
    )


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"pack": "us4"}, "needs labels"),
        ({"pack": "us4", "race": "race_ethnicity"}, "two groups or more"),
        (US4 | {"features": ["Race Ethnicity:category"]}, "is a label"),
        (US4 | {"features": ["last_name"]}, "holds names"),
        (US4 | {"features": ["height"]}, '"height"'),
    ],
)
def test_bad_requests_are_refused(deaths, keywords, message):
    with pytest.raises(OnomastError, match=message):
        onomast.fit(deaths[:300], **keywords)


def test_the_model_never_replaces_its_input(model_file):
    source = model_file.with_name("deaths.csv")
    with pytest.raises(OnomastError, match="is the input"):
        onomast.fit(source, source, **US4)


def test_a_study_applies_a_model_and_rakes_it_by_place(deaths, model_file, tmp_path):
    records = deaths[9000:].drop(columns="race_ethnicity").assign(area=["north", "south"] * 1500)
    known = pd.DataFrame([["North", 5, 2, 2, 1]], columns=["area", *GROUPS])
    study = onomast.run(records, out=tmp_path, pack="us4", model=model_file, rake_to=known)
    p = study.table("probabilities").set_index(["method", "record_id"]).sort_index()[P]
    np.testing.assert_allclose(
        p.loc["learned"], onomast.impute(records, pack="us4", model=model_file)[P], atol=1e-9
    )
    np.testing.assert_allclose(p.loc["raked"][::2].mean(), [0.5, 0.2, 0.2, 0.1], atol=1e-6)
    np.testing.assert_allclose(p.loc["raked"][1::2], p.loc["learned"][1::2], atol=1e-12)
    assert set(study.table("completed_records").method) == {"raked"}


def test_a_study_refuses_an_outcome_as_a_feature(deaths, tmp_path):
    with pytest.raises(OnomastError, match="is an outcome"):
        onomast.run(deaths[:300], out=tmp_path, features=["night"], outcomes=["night"], **US4)


def test_the_crash_demo_shows_that_accuracy_misleads(tmp_path):
    report = crashes.run_demo(tmp_path).read_text()
    labels = pd.read_csv(tmp_path / "generated" / "deaths.csv").race_ethnicity
    shares = labels[labels != "unknown"].value_counts(normalize=True)
    np.testing.assert_allclose(shares[GROUPS], [0.62, 0.14, 0.15, 0.09], atol=0.02)
    scores = onomast.Study(tmp_path).table("method_scores").set_index("method")
    # With no names, `surname` is a constant guess: as accurate as White is common, and no use.
    assert scores.accuracy["surname"] == pytest.approx(shares["white"])
    assert scores.hand_till_auc["surname"] == pytest.approx(0.5)
    assert scores.hand_till_auc["learned"] > scores.hand_till_auc["full"] + 0.03
    assert scores.is_chosen["learned"]
    assert "always guess white" in report.lower()
