"""The learner and its cross-fitting, on made-up evidence whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from onomast.learning.crossfit import THOROUGH, Effort, cross_fit
from onomast.learning.features import Feature
from onomast.learning.inputs import STEPS, Layout
from onomast.learning.learner import STOPPING, fit_learner
from onomast.learning.people import find_people
from onomast.learning.records import prepare
from onomast.stats.multinomial import Design, fit_multinomial

GROUPS = ["a", "b", "c"]
FULL = [f"p_{g}" for g in GROUPS]


def make(n, seed=0, shift=0.0, named=True, places=20):
    """Records whose true log-odds are those of `full` plus `shift`."""
    rng = np.random.default_rng(seed)
    place = rng.integers(places, size=n)
    prior = np.random.default_rng(99).normal([1, 0, -0.5], 0.5, (places, 3))[place]
    logs = prior + np.cumsum([0 * prior, *rng.normal(0, 0.8 * named, (3, n, 3))], axis=0)
    records = pd.DataFrame(
        {
            s + g: special.softmax(x, 1)[:, i]
            for s, x in zip(STEPS, logs, strict=True)
            for i, g in enumerate(GROUPS)
        }
    )
    return records.assign(
        place_id=[f"zip:{p}" for p in place],
        name_match="last+first" if named else "none",
        label=rng.multinomial(1, special.softmax(logs[-1] + shift, 1)).argmax(1),
        weight=1.0,
        dataset="",
        record_position=range(n),
    )


def with_people(records, features=()):
    return records.assign(person=find_people(records, GROUPS, features))


def learn(records, features=()):
    return fit_learner(Layout.describe(records, GROUPS, features), with_people(records, features))


def crossed(records, features=(), effort=THOROUGH):
    return cross_fit(with_people(records, features), GROUPS, features, effort)


def auc(records, p):
    return roc_auc_score(records.label, p, multi_class="ovo")


def test_the_ridge_fit_equals_scikit_learns():
    rng = np.random.default_rng(0)
    x, flags = rng.normal(size=(400, 3)), np.eye(4)[rng.integers(4, size=400)]
    labels = rng.multinomial(1, special.softmax(x + flags[:, :3], 1)).argmax(1)
    weights = rng.uniform(0.5, 2, 400)
    design = Design(np.zeros((3, 400)), np.zeros((0, 3, 400)), x.T, sparse.csr_array(flags))
    counts = np.eye(3)[labels].T * weights
    fit = fit_multinomial(design, counts, weights, design.information(weights), 4, **STOPPING)
    ours = special.softmax(design.scores(fit), axis=0).T
    both = np.hstack([x, flags])
    theirs = LogisticRegression(C=0.25, fit_intercept=False, tol=1e-10).fit(both, labels, weights)
    np.testing.assert_allclose(ours, theirs.predict_proba(both), atol=2e-3)


def test_a_few_labels_stay_close_to_full():
    test = make(2000, seed=1)
    assert np.abs(learn(make(10)).predict(test) - test[FULL].to_numpy()).mean() < 0.06


def test_labels_correct_a_population_unlike_its_places():
    shift = np.array([-1.0, 0.5, 0.5])
    test = make(20_000, 1, shift)
    p = learn(make(2000, 0, shift)).predict(test)
    truth = special.softmax(np.log(test[FULL].to_numpy()) + shift, 1)
    assert np.abs(p.mean(0) - truth.mean(0)).max() < 0.02
    assert log_loss(test.label, p) < log_loss(test.label, truth) + 0.015
    likely = p[:, 1] > 0.6
    assert (test.label[likely] == 1).mean() == pytest.approx(p[likely, 1].mean(), abs=0.03)


def test_many_labels_bring_trees_that_find_an_interaction_and_read_blanks():
    rng = np.random.default_rng(0)
    x, kind = rng.uniform(-1, 1, 12_000), rng.choice(["u", "v", None], 12_000)
    effect = np.where(kind == "u", 2, np.where(kind == "v", -2, 0)) * np.sign(x)
    shift = np.outer(effect, [1, -1, 0])
    records = make(12_000, 0, shift).assign(x=np.where(kind == None, np.nan, x), kind=kind)  # noqa: E711
    learner, test = learn(records[:8000], ["x", "kind"]), records[8000:]
    best = log_loss(test.label, special.softmax(np.log(test[FULL].to_numpy()) + shift[8000:], 1))
    assert learner.trees
    assert (
        log_loss(test.label, learner.predict(test))
        < best + 0.1
        < log_loss(test.label, test[FULL]) - 0.2
    )


def test_trees_are_dropped_when_there_is_nothing_to_learn():
    assert learn(make(8000)).trees is None


@pytest.mark.parametrize("n_clusters", [1, 2, 3])
def test_a_few_large_clusters_can_be_held_out(n_clusters):
    records = make(11_000).assign(cluster=np.arange(11_000) % n_clusters)
    assert np.abs(crossed(records) - records[FULL].to_numpy()).mean() < 0.03


def test_a_group_without_labels_is_never_ruled_out():
    records = make(8000, shift=np.array([0, 0, -50])).assign(x=np.arange(8000.0))
    records.loc[(records.x % 2000 < 500) & (records.p_a > 0.5), "label"] = 1
    learner = learn(records, ["x"])
    assert learner.trees
    assert 1e-6 < learner.predict(records)[:, 2].mean() < 0.01


@pytest.mark.parametrize("named", [True, False])
def test_shuffled_labels_give_an_auc_of_one_half_despite_duplicates(named):
    rng = np.random.default_rng(1)
    people = make(2000, named=named).assign(serial=[f"s{i}" for i in range(2000)])
    people["label"] = rng.permutation(people.label)
    records = pd.concat([people] * 12, ignore_index=True).sample(frac=1, random_state=0)
    # The serial number gives every label away to a model that has met the person.
    leaky = cross_fit(
        records.assign(person=rng.integers(2**62, size=24_000)),
        GROUPS,
        ["serial"],
        Effort(10**6, 0),
    )
    assert auc(records, leaky) > 0.6
    assert auc(records, crossed(records, ["serial"])) == pytest.approx(0.5, abs=0.03)


def test_no_score_of_a_person_moves_when_their_label_does():
    records = make(600).assign(cluster=None)
    copy = records[:1].assign(label=-1, p_a=0.2, p_b=0.3, p_c=0.5, cluster="k")  # a middle name
    records.loc[[1, 2], "cluster"] = "k"
    records = pd.concat([records, copy], ignore_index=True)
    changed = records.assign(label=records.label.mask(records.index == 0, (records.label + 1) % 3))
    moved = np.abs(crossed(records) - crossed(changed)).max(axis=1) > 0
    assert not moved[[0, 1, 2, 600]].any()
    assert moved.mean() > 0.6


@pytest.mark.parametrize("name_match", ["none", "last"])
def test_a_crowd_that_looks_alike_is_still_learned_from(name_match):
    kind = np.arange(3000) % 2
    records = make(3000, 0, np.outer(kind, [-3, 3, 0]), named=False, places=1).assign(kind=kind)
    p = crossed(records.assign(name_match=name_match), ["kind"])
    assert p[kind == 1, 1].mean() == pytest.approx((records.label[kind == 1] == 1).mean(), abs=0.02)


def test_the_order_of_records_does_not_matter_even_when_labels_are_sampled():
    records, effort = make(3000, shift=np.array([1, 0, 0])), Effort(1500, 0)
    backwards = crossed(records[::-1], effort=effort)[::-1]
    np.testing.assert_allclose(crossed(records, effort=effort), backwards, atol=1e-6)


def test_copies_and_large_weights_are_not_more_evidence():
    records = make(60, shift=np.array([-1, 1, 0]))
    p = learn(records).predict(records)
    np.testing.assert_allclose(learn(records.assign(weight=1e4)).predict(records), p, atol=1e-6)
    assert np.abs(learn(pd.concat([records] * 3)).predict(records) - p).mean() < 0.01


def test_weights_say_which_population_is_learned():
    records = make(3000)
    records["weight"] = np.where(records.label == 1, 4.0, 1.0)
    wanted = np.average(records.label == 1, weights=records.weight)
    p = learn(records).predict(records)
    assert np.average(p[:, 1], weights=records.weight) == pytest.approx(wanted, abs=0.01)


def test_hispanic_labels_count_less_where_others_often_lack_a_race():
    records = make(6).assign(
        dataset=[*"xxxxyy"],
        label=[2, 0, -1, -1, 2, 0],
        is_hispanic=[True, False, False, None, True, False],
    )
    assert prepare(records, GROUPS, []).weight.tolist() == [0.5, 1, 1, 1, 1, 1]
    # Someone of no weight has no label, but no race is missing for that.
    records.loc[2, "weight"] = 0
    assert prepare(records, GROUPS, []).weight.tolist() == [1, 1, 0, 1, 1, 1]


def test_labels_of_no_weight_correct_nothing():
    records = make(60).assign(weight=0.0, person=np.arange(60))
    p = cross_fit(records, GROUPS, [], THOROUGH)
    np.testing.assert_allclose(p, records[[f"p_{g}" for g in GROUPS]], atol=1e-4)


@pytest.mark.parametrize(
    ("fitted", "given"),
    [
        ([True, False, None], [" Yes", "FALSE", ""]),
        ([1.0, 0.0, np.nan], ["01", "0", "NA"]),
        ([18, 40, 75, None], ["18", "40.0", " 75", "unknown"]),
        (pd.Categorical(["Rural", "urban"]), ["rural", "URBAN "]),
    ],
)
def test_a_feature_reads_the_same_however_it_was_saved(fitted, given):
    fitted = pd.Series(fitted)
    feature = Feature.describe(fitted.repeat(20))
    np.testing.assert_array_equal(feature.read(fitted), feature.read(pd.Series(given)))
    assert len(set(feature.slots(feature.read(fitted)))) == len(fitted)


def test_numbers_are_categories_if_the_user_or_their_zeros_say_so():
    codes = ["1", "2", "30"] * 20
    records = make(60).assign(is_hispanic=None, feature_1=codes, feature_2=codes)
    records = prepare(records, GROUPS, ["age", "court:category"])
    columns = [records.feature_1, records.feature_2, records.feature_1.str.zfill(2)]
    assert [len(Feature.describe(column).levels) for column in columns] == [0, 3, 3]
