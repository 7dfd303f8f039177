"""One study of three awkward files, checked against pandas and scikit-learn."""

import contextlib
import hashlib
import io
from itertools import combinations
from unittest import mock

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import onomast
from onomast.backends import dbt_process
from onomast.cli import main

GROUPS = ["white", "black", "hispanic", "asian", "aian", "other"]
RACES = ["white", "black", "asian", "aian", "other"]
P = [f"p_{g}" for g in GROUPS]
PLANTED = "Quillfeatherstone"
SMALL = 'o\'neil "{{ 1 + 1 }}" <b>'
RACE = "race'); drop table x; --"
WEIGHT = '{% if "w" %}'
RUN_DBT = "onomast.api.running.run_dbt"
TOOL = "z'{{rp_"


@pytest.fixture(scope="module")
def records():
    """Groups are drawn from `full`, and nine Hispanics in ten are recorded as white."""
    rng, n = np.random.default_rng(0), 3000
    last = "Smith Washington Garcia Nguyen Lee Miller Jackson Lopez Martin Silva Begay Jones"
    first = "James Maria Jamal Wei Emily Jose Latoya Michael"
    frame = pd.DataFrame(
        {
            "first_name": rng.choice(first.split(), n),
            "last_name": rng.choice(last.split(), n),
            "zip": rng.choice(["19104", "60619", "78521", "02134", "94112", "50010"], n),
        }
    )
    frame.loc[::100, "last_name"] = PLANTED
    frame.loc[5, "last_name"] = "Acme Holdings LLC"
    p = onomast.impute(frame)[P].to_numpy()
    group = np.array(GROUPS)[(rng.random((n, 1)) > p.cumsum(axis=1)[:, :-1]).sum(axis=1)]
    group[group == "other"] = "white"  # so that one group is absent
    race = np.where(group == "hispanic", rng.choice(["white", "black"], n, p=[0.9, 0.1]), group)
    tool = (0.5 * p + 0.5 * rng.dirichlet(np.ones(6), n)).round(2) * 100
    tool[::7] = np.nan
    return frame.assign(
        group=group,
        ethnicity=np.where(group == "hispanic", "Hispanic", "Not Hispanic"),
        dataset=np.repeat([SMALL, "criminal", "evictions"], 1000),
        record_id=np.tile(np.arange(1, 1001), 3),
        **{RACE: race, WEIGHT: rng.integers(0, 4, n)},
        **{TOOL + g: tool[:, i] for i, g in enumerate(GROUPS)},
    )


@pytest.fixture(scope="module")
def ran(records, tmp_path_factory):
    folder = tmp_path_factory.mktemp("it's a study")
    small, criminal, evictions = (
        records[i : i + 1000].drop(columns=["group", "dataset", "record_id"])
        for i in (0, 1000, 2000)
    )
    paths = [folder / name for name in (f"{SMALL}.csv", "criminal.parquet", "evictions.tsv")]
    small.to_csv(paths[0], index=False, sep=";", encoding="utf-8-sig")
    criminal[["first_name", "last_name", "zip", RACE]].to_parquet(paths[1])
    evictions = evictions.assign(ethnicity=evictions["ethnicity"][:300])
    evictions = evictions.assign(Defendant_Name=evictions.last_name + ", " + evictions.first_name)
    evictions[["Defendant_Name", "zip", "ethnicity"]].to_csv(paths[2], index=False, sep="\t")
    flags = ["--race", RACE, "--ethnicity", "ethnicity", "--weight", WEIGHT, "--compare", TOOL]
    flags += ["--bin-width", "0.25", "--roc-threshold", "0.333", "--labels", "observed"]
    artefacts = []

    def run_dbt(arguments, variables, scratch):
        dbt_process.run_dbt(arguments, variables, scratch)
        artefacts.extend(path.read_bytes() for path in scratch.glob("*/**/*") if path.is_file())

    with contextlib.redirect_stdout(io.StringIO()) as said, mock.patch(RUN_DBT, run_dbt):
        assert main(["run", *map(str, paths), "--out", str(folder / "out"), *flags]) == 0
    return onomast.Study(folder / "out"), paths, [said.getvalue().encode(), *artefacts]


@pytest.fixture(scope="module")
def study(ran):
    return ran[0]


@pytest.fixture(scope="module")
def judged(study, records):
    """Method -> probabilities, true groups and weights of the labelled people who have any."""
    people = records[(records.dataset == SMALL) & (records.index != 5) & (records[WEIGHT] > 0)]
    rows = study.table("probabilities").merge(people, on=["dataset", "record_id"])
    return {
        method: (part[P].to_numpy(), part["group"].map(GROUPS.index).to_numpy(), part[WEIGHT].array)
        for method, part in rows.groupby("method")
    }


def rows_of(study, table, method):
    rows = study.table(table)
    assert set(rows["dataset"]) == {SMALL}, "only the file with both fields can be validated"
    return rows[rows["method"] == method]


def test_probabilities_equal_those_of_impute_whatever_the_labels(study, records):
    table = study.table("probabilities")
    for method in "surname", "geography", "bisg", "bifsg", "full":
        rows = records.merge(table[table.method == method], how="left", on=["dataset", "record_id"])
        expected = onomast.impute(records[["first_name", "last_name", "zip"]], method)
        np.testing.assert_allclose(rows[P], expected[P], atol=1e-12)


def test_scores_equal_scikit_learn(study, judged):
    assert 0 < len(judged[TOOL[:-1]][1]) < len(judged["full"][1])
    for method, (p, truth, w) in judged.items():
        (row,) = rows_of(study, "method_scores", method).itertuples()
        true_p = p[np.arange(len(p)), truth]
        brier = metrics.brier_score_loss(truth, p, sample_weight=w, labels=range(6))
        misses = np.average(p - np.eye(6)[truth], axis=0, weights=w)
        assert (row.n, row.log_loss, row.brier, row.accuracy, row.share_error) == pytest.approx(
            (
                len(p),
                np.average(-np.log(np.maximum(true_p, 1e-4)), weights=w),
                brier,
                metrics.accuracy_score(truth, p.round(12).argmax(axis=1), sample_weight=w),
                np.abs(misses).sum() / 2,
            ),
            abs=1e-9,
        )


def test_classification_and_confusion_equal_scikit_learn(study, judged):
    for method, (p, truth, w) in judged.items():
        guess = p.round(12).argmax(axis=1)
        rows = rows_of(study, "classification", method).set_index("group_name").loc[GROUPS]
        options = {"labels": range(6), "sample_weight": w}
        expected = metrics.precision_recall_fscore_support(
            truth, guess, zero_division=np.nan, **options
        )
        np.testing.assert_allclose(rows[["precision", "sensitivity", "f1"]].T, expected[:3])
        negatives = metrics.multilabel_confusion_matrix(truth, guess, **options)[:, 0]
        np.testing.assert_allclose(rows["specificity"], negatives[:, 0] / negatives.sum(axis=1))
        np.testing.assert_allclose(rows["predicted_share"], np.average(p, axis=0, weights=w))
        np.testing.assert_allclose(rows["true_share"], np.bincount(truth, w, 6) / w.sum())
        counts = rows_of(study, "confusion", method).set_index(["true_group", "predicted_group"])
        matrix = counts["n"].unstack().loc[GROUPS, GROUPS]
        assert (matrix == metrics.confusion_matrix(truth, guess, labels=range(6))).all(axis=None)


def test_calibration_bins_hold_what_their_edges_say(study, judged):
    for method in "full", TOOL[:-1]:
        p, truth, w = judged[method]
        rows = rows_of(study, "calibration", method)
        assert set(rows["bin_low"]) == {0, 0.25, 0.5, 0.75}
        assert rows["n"].sum() == p.size
        for row in rows[rows["weight"] > 0].itertuples():
            g = GROUPS.index(row.group_name)
            scores = np.minimum(p[:, g].round(10), 0.999)
            inside = (scores >= row.bin_low) & (scores < row.bin_high)
            means = np.average([p[inside, g], truth[inside] == g], axis=1, weights=w[inside])
            assert (row.n, row.mean_predicted, row.observed_share) == pytest.approx(
                (inside.sum(), *means)
            )


def test_auc_and_roc_equal_scikit_learn(study, judged):
    p, truth, w = judged["full"]
    p, expected = p.round(12), {}
    for a, b in combinations(range(5), 2):
        rows = np.isin(truth, [a, b])
        expected[GROUPS[a], GROUPS[b]] = np.mean(
            [
                metrics.roc_auc_score(truth[rows] == g, p[rows, g], sample_weight=w[rows])
                for g in (a, b)
            ]
        )
    pairs = rows_of(study, "pairwise_auc", "full").set_index(["group_name", "other_group"])
    assert pairs["auc"].to_dict() == pytest.approx(expected, abs=1e-9)
    (row,) = rows_of(study, "method_scores", "full").itertuples()
    assert row.hand_till_auc == pytest.approx(np.mean(list(expected.values())), abs=1e-9)
    assert row.hand_till_low < row.hand_till_auc < row.hand_till_high
    point = rows_of(study, "roc_curves", "full").query(
        "group_name == 'black' and threshold == 0.333"
    )
    matrix = metrics.confusion_matrix(
        truth == 1, p[:, 1] >= 0.333, sample_weight=w, normalize="true"
    )
    assert point[["false_positive_rate", "true_positive_rate"]].iloc[0].tolist() == pytest.approx(
        matrix[:, 1]
    )


def test_the_simplest_method_within_noise_of_the_best_is_chosen(study, judged):
    order = ["surname", "geography", "bisg", "bifsg", "fbisg", "full", "learned"]
    w = judged["full"][2].to_numpy()
    losses = {
        method: -np.log(np.maximum(p[np.arange(len(p)), truth], 1e-4))
        for method, (p, truth, _) in judged.items()
        if method in order
    }
    best = min(losses.values(), key=lambda loss: loss @ w)
    scores, close = study.table("method_scores").set_index("method"), []
    for method, loss in losses.items():
        gap = np.average(loss - best, weights=w)
        error = np.linalg.norm(w * (loss - best - gap)) / w.sum()
        assert scores.loc[method, "log_loss_gap_se"] == pytest.approx(error, abs=1e-9)
        close += [method] * bool(gap <= 2 * error)
    assert list(scores.index[scores["is_chosen"]]) == [min(close, key=order.index)]
    # Only `learned` can know that nobody here is "other", and only for the labelled file.
    used = study.table("study_methods").set_index("dataset")["method"].to_dict()
    assert used == {SMALL: "learned", "criminal": "full", "evictions": "full"}


def test_completed_records_keep_what_was_recorded_and_fill_the_rest(study, records):
    rows = records.merge(study.table("completed_records"), on=["dataset", "record_id"])
    races = rows[[f"p_race_{race}" for race in RACES]].to_numpy()
    np.testing.assert_allclose([rows[P].sum(axis=1), races.sum(axis=1)], np.ones((2, 3000)))
    assert list(rows["race_source"]) == ["recorded"] * 2000 + ["imputed"] * 1000
    told = rows["ethnicity_source"] == "recorded"
    assert list(told) == [True] * 1000 + [False] * 1000 + [True] * 300 + [False] * 700
    assert (races[:2000] == np.eye(5)[rows[RACE][:2000].map(RACES.index)]).all()
    assert (rows["p_hispanic"][told] == (rows["group"][told] == "hispanic")).all()
    # Twelve surnames are no real mix, which misleads the shift where no race is recorded.
    for part, miss in (slice(1000, 2000), 0.02), (slice(2000, 3000), 0.07):
        truth = [(rows["group"][part] == "hispanic").mean(), (rows[RACE][part] == "white").mean()]
        white = races[part, 0] + rows["p_other"][part]  # the records count "other" as white
        assert [rows["p_hispanic"][part].mean(), white.mean()] == pytest.approx(truth, abs=miss)


def test_each_file_says_where_its_split_was_learned(study):
    white = study.table("split_shares").query("race == 'white'").set_index("dataset")
    assert white["learned_from"].to_dict() == {
        SMALL: "labels",
        "criminal": "races",
        "evictions": "other datasets",
    }
    assert list(white["share"]) == pytest.approx([0.9] * 3, abs=0.07)
    assert list(white["census_share"]) == pytest.approx([8429037 / 43322792] * 3)
    assert set(white["prior_source"]) == {"national"}


def test_provenance_gives_hashes_columns_and_options(ran):
    study, paths, _ = ran
    facts = study.table("provenance").fillna("").set_index(["dataset", "setting"])["value"]
    assert facts[SMALL, "sha256"] == hashlib.sha256(paths[0].read_bytes()).hexdigest()
    assert (facts[SMALL, "race"], facts["evictions", "full_name"]) == (RACE, "Defendant_Name")
    assert (facts["", "labels"], facts["", "pack"]) == ("observed", "us")
    assert facts["", "onomast_version"] == onomast.__version__


def test_no_name_is_in_the_study_the_output_or_the_artefacts_of_dbt(ran):
    study, _, passing = ran
    assert study.database.stat().st_mode & 0o077 == 0
    kept = [path.read_bytes() for path in study.path.rglob("*") if path.is_file()]
    # DuckDB compresses text, so the tables are searched too.
    kept += [study.table(name).to_csv().encode() for name in study.tables()]
    assert any(b"record_position" in text for text in passing), "dbt's SQL was not gathered"
    assert not any(PLANTED.lower().encode() in text.lower() for text in [*passing, *kept])
    assert not any(b"person_hash" in text for text in kept)


def test_tables_can_be_read_beside_a_connection_of_the_user(study):
    with duckdb.connect(study.database, read_only=True) as con:
        assert con.sql("select count(*) from main.completed_records").fetchall() == [(3000,)]
        assert len(study.table("completed_records")) == 3000
    with pytest.raises(onomast.OnomastError, match="method_scores"):
        study.table("scores")


def test_a_failure_in_dbt_leaves_the_last_study(study, records):
    before = {p: p.read_bytes() for p in study.path.rglob("*") if p.is_file()}
    with pytest.raises(onomast.OnomastError, match="same"):
        onomast.run(records.assign(same="yes"), out=study.path, outcomes=["same"])
    assert {p: p.read_bytes() for p in study.path.rglob("*") if p.is_file()} == before
