"""`combined`, through the macros that a user's own model calls, on planted effects."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import onomast
from benchmarks.asking import Warehouse
from benchmarks.comparing import largest_difference
from tests.estimates.people import GROUPS, RATES, generate

LABELLED = {"race_ethnicity": "label", "reference": "white"}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return Warehouse(tmp_path_factory.mktemp("asked"))


@pytest.fixture(scope="module")
def people():
    return generate(20_000, 3)


def chance(people, p, seed=0):
    return np.random.default_rng(seed).random(len(people)) < p


def by_group(rows, **keys):
    for key, value in {"level": "yes", "stratum": "", **keys}.items():
        rows = rows[rows[key].fillna("") == value] if key in rows else rows
    return rows.set_index("group_name").loc[GROUPS]


def rates(people, y):
    return y.groupby(people.group).mean()[GROUPS]


@pytest.fixture(scope="module")
def plain_question(warehouse, people):
    """The rows for any records with a yes/no `y` and a `label`. It is compiled only once."""
    columns = ["first_name", "last_name", "zip", "y", "label"]
    warehouse.load(people.assign(y=people.evicted, label=people.group)[columns])
    query = warehouse.compiled("disparities", outcome="y", **LABELLED)

    def ask(records, y, has_label=False):
        label = records.group.where(np.broadcast_to(has_label, len(records))).astype("string")
        warehouse.load(records.assign(y=y, label=label)[columns])
        return by_group(warehouse.sql(query))

    return ask


def test_the_macros_dbt_and_the_command_agree(warehouse, people, tmp_path):
    records = people[:1_500].assign(label=people.group[:400]).drop(columns="group")
    records.loc[5:9, "last_name"] = "Li & Jones"
    options = {"race_ethnicity": "label", "weight": "w", "cluster": "person"}
    question = {"by": ["court", "grade"], "reference": "black"}
    study = onomast.run(records, tmp_path, outcomes=["evicted"], **options, **question)
    warehouse.load(records)
    models = ["--select", "+disparities", "+group_shares", "--exclude", "path:models/reference"]
    warehouse.dbt("run", *models, outcomes=["evicted"], **options, **question)
    for name, more in {"disparities": question, "group_shares": {}}.items():
        expected = study.table(name).query("is_recommended").drop(columns="dataset")
        built = warehouse.sql(f"from {name} where is_recommended").drop(columns="dataset")
        assert largest_difference(built, expected) < 1e-9
        if more:
            assert "(blank) / senior" in set(expected.stratum)
            asked = warehouse.sql(warehouse.compiled(name, outcome="evicted", **options, **more))
            assert largest_difference(asked.drop(columns="dataset"), expected) < 1e-9


def test_the_macro_for_shares_equals_the_table(warehouse, people):
    records = people[:2_000].assign(label=people.group[:300])
    records.loc[305:309, "last_name"] = "Li & Jones"
    asked = warehouse.ask("group_shares", records, race_ethnicity="label")
    models = ["--select", "+group_shares", "--exclude", "path:models/reference"]
    warehouse.dbt("run", *models, race_ethnicity="label")
    assert set(asked.rule) == {"every_person", "every_case", "first_named"}
    assert largest_difference(asked, warehouse.sql("from group_shares where is_recommended")) < 1e-9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "needs an outcome"),
        ({"outcome": "evicted", "features": "grade"}, "There is no argument features"),
        ({"outcome": "evicted", "method": "learned"}, "cannot rest on"),
        ({"outcome": "evicted", "by": "last_name"}, "holds names"),
        ({"outcome": "evicted", "race_ethnicity": "court"}, "not recognised"),
        ({"outcome": "w"}, "may be codes"),
        ({"outcome": "evicted", "control": ["a", "b", "c"]}, "the limit is 200"),
    ],
    ids=str,
)
def test_a_question_meets_a_studys_guards(warehouse, people, arguments, message):
    codes = {name: [f"{name}{i % 90}" for i in range(500)] for name in "abc"}
    with pytest.raises(onomast.OnomastError, match=message):
        warehouse.ask("disparities", people[:500].assign(**codes), **arguments)


def test_the_order_of_the_rows_does_not_matter(warehouse, people):
    people = people[:8_000]
    first = warehouse.ask("disparities", people, outcome="pay")
    again = warehouse.ask("disparities", people.sample(frac=1, random_state=0), outcome="pay")
    assert largest_difference(first, again) < 1e-8
    np.testing.assert_allclose(
        by_group(first, level="").estimate, rates(people, people.pay), atol=1
    )


def test_a_rare_outcome_keeps_its_ratio(plain_question):
    people = generate(60_000, 4)
    y = pd.Series(chance(people, people.group.map(dict(zip(GROUPS, RATES / 15, strict=True)))))
    np.testing.assert_allclose(plain_question(people, y).estimate, rates(people, y), rtol=0.15)


def test_an_effect_of_place_or_first_name_is_not_taken_for_one_of_group(plain_question, people):
    is_black = people.group == "black"
    for column in "zip", "first_name":
        y = pd.Series(
            chance(people, 0.2 + 0.5 * is_black.groupby(people[column]).transform("mean"))
        )
        np.testing.assert_allclose(plain_question(people, y).estimate, rates(people, y), atol=0.03)


def test_labels_that_follow_the_outcome_overrule_surnames_that_mislead(plain_question, people):
    telling = (people.group == "black").groupby(people.last_name).transform("mean")
    y = pd.Series(chance(people, 0.1 + 0.6 * telling.where(people.last_name.duplicated(False), 0)))
    has_label, truth = chance(people, 0.06 + 0.3 * y, 1), rates(people, y)
    assert (plain_question(people, y).estimate - truth).abs().max() > 0.06
    assert (rates(people[has_label], y[has_label]) - truth).abs().min() > 0.2
    np.testing.assert_allclose(plain_question(people, y, has_label).estimate, truth, atol=0.025)


def test_labels_that_skip_the_largest_group_do_not_speak_for_the_rest(plain_question, people):
    found = plain_question(people, people.evicted, people.group != "white")
    assert found.n_expected["white"] > 0.7 * (people.group == "white").sum()


def test_with_every_label_it_is_the_plain_rate(plain_question, people):
    found, truth = (
        plain_question(people, people.evicted, True),
        rates(people, people.evicted == "Y"),
    )
    np.testing.assert_allclose(found.estimate, truth, atol=1e-12)
    variances = truth * (1 - truth) / people.group.value_counts()[GROUPS]
    np.testing.assert_allclose(found.standard_error**2, variances)
    assert found.labels_to_halve.isna().all()


def test_the_labels_asked_for_do_halve_the_interval(plain_question, people):
    before = plain_question(people, people.evicted).loc["black"]
    after = plain_question(people, people.evicted, people.index < before.labels_to_halve)
    assert after.standard_error["black"] / before.standard_error == pytest.approx(0.5, abs=0.1)


def test_intervals_cover_the_planted_rates_and_are_not_wasteful(plain_question):
    found = []
    for seed in range(6):
        people = generate(1_500, 10 + seed)
        has_label = chance(people, seed % 2 * (0.1 + 0.3 * (people.evicted == "Y")), seed)
        found.append(plain_question(people, people.evicted, has_label).assign(rate=RATES))
    found = pd.concat(found)
    # Of 24 sound intervals, more than three miss once in thirty times.
    assert found.rate.between(found.low, found.high).sum() >= 21
    # They also allow for names that mislead, which these do not.
    assert found.standard_error.mean() < 2 * np.sqrt(np.mean((found.estimate - found.rate) ** 2))


@pytest.mark.parametrize("n", [1, 2, 9])
def test_a_tiny_file_gives_rates_inside_their_intervals(plain_question, n):
    people = generate(n, n)
    found = plain_question(people, people.index % 2 == 0, people.index > 0).dropna(
        subset="estimate"
    )
    assert found.n_expected.sum() == pytest.approx(n, abs=0.5)
    assert ((found.low >= 0) & (found.low <= found.estimate) & (found.high <= 1)).all()


def test_without_names_it_is_weighting_and_the_interval_admits_it(warehouse, people):
    found = by_group(warehouse.ask("disparities", people[["zip", "evicted"]], outcome="evicted"))
    p = onomast.impute(people[["zip"]])[[f"p_{g}" for g in GROUPS]]
    np.testing.assert_allclose(
        found.estimate, (people.evicted == "Y").astype(float) @ p / p.sum(), atol=1e-6
    )
    assert ((found.low < RATES) & (found.high > RATES)).all()


def test_each_stratum_has_its_own_gap_and_a_small_one_leans_on_the_rest(warehouse, people):
    court = np.where(people.index < 60, "tiny", np.where(people.index % 3, "harsh", "fair"))
    y = pd.Series(chance(people, 0.2 + 0.4 * ((people.group == "black") & (court != "fair"))))
    rows = warehouse.ask("disparities", people.assign(court=court, y=y), outcome="y", by="court")
    gaps = rows.query("level == 'yes' and group_name == 'black'").set_index("stratum").gap
    assert gaps[["harsh", "fair"]].tolist() == pytest.approx([0.4, 0], abs=0.04)
    assert gaps["tiny"] > 0.2


def test_adjusted_means_and_errors_are_those_of_least_squares(warehouse, people):
    records = people[:4_000].assign(label=people.group)
    rows = warehouse.ask(
        "disparities", records, outcome="pay", control=["grade", "court"], weight="w", **LABELLED
    )
    controls = pd.get_dummies(records[["grade", "court"]].fillna(""), drop_first=True).astype(float)
    design = np.hstack(
        [pd.get_dummies(records.group)[GROUPS], controls - np.average(controls, 0, records.w)]
    )
    fit = LinearRegression(fit_intercept=False).fit(design, records.pay, records.w)
    found = by_group(rows, level="")
    np.testing.assert_allclose(found.estimate, fit.coef_[:4])
    scores = design * (records.w * (records.pay - fit.predict(design))).to_numpy()[:, None]
    terms = scores @ np.linalg.inv((design.T * records.w.to_numpy()) @ design)
    np.testing.assert_allclose(
        found.standard_error, np.linalg.norm(terms[:, :4], axis=0), rtol=0.02
    )


def test_a_gap_is_not_halved_where_controls_explain_most_of_the_outcome(warehouse, people):
    rng, is_black = np.random.default_rng(5), people.group == "black"
    score = rng.normal(700 - 50 * is_black, 60).round(1)
    fair = (700 - score + rng.normal(0, 20, len(people))).round(2)
    records = people.assign(score=score, fair=fair, unfair=fair + 25 * is_black)
    rows = warehouse.ask("disparities", records, outcome=["fair", "unfair"], control="score")
    gaps = rows.query("group_name == 'black'").set_index("outcome").gap
    assert gaps[["fair", "unfair"]].tolist() == pytest.approx([0, 25], abs=3)


def test_copies_in_a_cluster_add_no_precision(warehouse, people):
    once = people[:2_000].assign(label=people.group[:400])
    found = [
        by_group(warehouse.ask("disparities", r, outcome="evicted", cluster="person", **LABELLED))
        for r in (once, pd.concat([once] * 4))
    ]
    np.testing.assert_allclose(found[1].standard_error, found[0].standard_error, rtol=0.06)


def test_how_an_ethnic_group_marks_its_race_does_not_bend_its_estimate(warehouse, people):
    marked = np.where(chance(people, 0.5 + 0.4 * (people.evicted == "Y")), "other", "white")
    records = people.assign(race=people.group.where(people.group != "hispanic", marked))
    found = by_group(warehouse.ask("disparities", records, outcome="evicted", race="race"))
    np.testing.assert_allclose(found.estimate, rates(people, people.evicted == "Y"), atol=0.03)


def test_labels_are_shared_as_far_as_the_datasets_are_alike(warehouse):
    odds = [1, 4, 1, 0.3]
    target = generate(8_000, 6, odds).assign(source="target")
    lenders = {
        "none": target[:0],
        "alike": generate(3_000, 7, odds),
        "unlike": generate(3_000, 8, [3, 0.3, 1, 3], ["55105", "94112"]),
    }
    truth, errors, widths = target.group.value_counts(normalize=True)[GROUPS], {}, {}
    for name, lender in lenders.items():
        records = pd.concat([target, lender.assign(source="lender", label=lender.group)])
        rows = warehouse.ask("group_shares", records, dataset="source", race_ethnicity="label")
        found = by_group(rows, dataset="target")
        errors[name], widths[name] = (
            (found.share - truth).abs().sum() / 2,
            (found.high - found.low).mean(),
        )
    assert errors["alike"] < 0.012 < errors["none"]
    assert widths["alike"] < widths["none"] / 2
    assert errors["unlike"] < errors["none"] + 0.005
    p = onomast.impute(target[["first_name", "last_name", "zip"]])[[f"p_{g}" for g in GROUPS]]
    assert errors["none"] < 0.6 * np.abs(p.mean().to_numpy() - truth).sum() / 2


def study_of(warehouse, records):
    warehouse.load(records)
    models = ["--select", "+sensitivity", "+verdicts", "--exclude", "path:models/reference"]
    warehouse.dbt("run", *models, outcomes=["evicted"], **LABELLED)
    gaps = warehouse.sql("from sensitivity where level = 'yes' and group_name = 'black'")
    return gaps.set_index(["assumption", "value"]).gap.sort_index(), by_group(
        warehouse.sql("from verdicts")
    )


def test_sensitivity_and_verdicts_before_and_after_the_labels_that_are_advised(warehouse, people):
    gaps, verdicts = study_of(warehouse, people.assign(label=pd.Series(dtype="string")))
    rows = warehouse.sql("from disparities where level = 'yes' and group_name = 'black'")
    published = rows.set_index("estimator").gap
    assert gaps["surname_effect"].is_monotonic_decreasing and len(gaps) == 5
    assert gaps["surname_effect", 0] > published["combined"] > gaps["surname_effect", 0.5]
    assert gaps["surname_effect", 1] == pytest.approx(published["weighting"])
    assert set(verdicts.verdict) == {"caution"}
    n = verdicts.labels_needed["black"]
    assert f"label {n} more records" in verdicts.reason["black"]

    gaps, verdicts = study_of(warehouse, people.assign(label=people.group[:n]))
    assert set(verdicts.verdict) == {"publish"}
    assert set(verdicts.labels_needed) == {0}
    q = warehouse.sql("from completed_records order by record_id").filter(regex="^p_(?!race)")
    for odds in 0.5, 2:
        moved = q.assign(p_black=q.p_black * odds)
        moved = moved.div(moved.sum(axis=1), axis=0)
        rate = (people.evicted == "Y").astype(float) @ moved / moved.sum()
        assert gaps["missing_by_group", odds] == pytest.approx(
            rate.p_black - rate.p_white, abs=0.004
        )


def test_controls_of_many_levels_remove_only_the_gap_that_they_explain(warehouse, people):
    rng, is_black = np.random.default_rng(9), people.group == "black"
    branch = np.where(chance(people, 0.3 + 0.4 * is_black), 20, 0) + rng.integers(
        0, 20, len(people)
    )
    records = people.assign(
        branch=[f"b{n}" for n in branch],
        idle=(people.index % 60).map("i{}".format),
        y=chance(people, 0.2 + 0.3 * (branch >= 20) + 0.1 * is_black, 1),
    )
    found = by_group(
        warehouse.ask(
            "disparities", records, outcome="y", control=["branch", "idle"], reference="white"
        )
    )
    assert found.gap.tolist() == pytest.approx([0, 0.1, 0, 0], abs=0.03)


def test_a_feature_narrows_the_recommended_gap(warehouse, people, tmp_path):
    tells = np.where(chance(people, 0.9, 2), people.group, "none")
    records = people.assign(club=pd.Series(tells).str[::-1], label=people.group[:2_000])[:8_000]
    records = records[["zip", "evicted", "club", "label"]]
    study = onomast.run(records, tmp_path, outcomes=["evicted"], features=["club"], **LABELLED)
    found = by_group(study.table("disparities").query("is_recommended"))
    without = by_group(warehouse.ask("disparities", records, outcome="evicted", **LABELLED))
    assert (found.standard_error < 0.85 * without.standard_error).all()
    truth = rates(people[:8_000], people.evicted[:8_000] == "Y")
    np.testing.assert_allclose(found.estimate, truth, atol=0.01)
