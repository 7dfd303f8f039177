import numpy as np
import pytest

from onomast.stats.split import UNKNOWN, Form, Records, complete, learn_form, learn_forms, reweight

CENSUS = np.array([0.2, 0.05, 0.75])  # white, Black, other
FORM = np.array([0.9, 0.08, 0.02])


def one(race, hispanic, others=(0.3, 0.2, 0.1), p_hispanic=0.4, census=CENSUS):
    cells = [p_hispanic, others, census, race, hispanic]
    return Records(*(np.array([cell]) for cell in cells))


@pytest.mark.parametrize(
    ("race", "hispanic", "rule", "p_hispanic", "races"),
    [
        (UNKNOWN, UNKNOWN, "bayes", 0.4, [0.3 + 0.08, 0.2 + 0.02, 0.1 + 0.3]),
        (0, UNKNOWN, "bayes", 0.08 / (0.08 + 0.3), [1, 0, 0]),
        (1, UNKNOWN, "bayes", 0.02 / (0.02 + 0.2), [0, 1, 0]),
        (1, UNKNOWN, "simple", 0.4, [0, 1, 0]),
        (UNKNOWN, 1, "bayes", 1, CENSUS),
        (UNKNOWN, 0, "bayes", 0, [3 / 6, 2 / 6, 1 / 6]),
        (1, 1, "bayes", 1, [0, 1, 0]),
        (2, 0, "simple", 0, [0, 0, 1]),
    ],
)
def test_each_case_by_hand(race, hispanic, rule, p_hispanic, races):
    found, others, found_races = complete(one(race, hispanic), Form.of_census(3), rule)
    assert found[0] == pytest.approx(p_hispanic)
    assert found_races[0] == pytest.approx(races)
    assert others.sum() == pytest.approx(1 - p_hispanic)


def test_a_race_thought_impossible_keeps_the_simple_rule():
    record = one(1, UNKNOWN, others=(0.6, 0, 0), census=(1.0, 0, 0))
    assert complete(record, Form.of_census(3))[0][0] == 0.4


def test_a_sure_hispanic_recorded_as_not_hispanic_still_gets_races():
    _, others, races = complete(one(UNKNOWN, 0, (0.0, 0, 0), 1.0), Form.of_census(3))
    assert others.sum() == pytest.approx(1) == races.sum()


def draw(rng, p):
    return (rng.random((len(p), 1)) > p.cumsum(axis=1)[:, :-1]).sum(axis=1)


def population(seed, n, form=FORM, others_tilt=(1, 1, 1)):
    """Fully labelled records whose names mostly tell Hispanics from others."""
    rng = np.random.default_rng(seed)
    p_hispanic = rng.beta(0.15, 0.45, n)
    others = rng.dirichlet([3, 1, 0.3], n)
    hispanic = (rng.random(n) < p_hispanic).astype(int)
    truth = np.where(hispanic[:, None], form, reweight(others, np.array(others_tilt, dtype=float)))
    census = np.tile(CENSUS, (n, 1))
    return Records(
        p_hispanic, others * (1 - p_hispanic[:, None]), census, draw(rng, truth), hispanic
    )


def hide(records, race=False, hispanic=True):
    return Records(
        records.p_hispanic,
        records.p_others,
        records.census,
        np.where(race, UNKNOWN, records.race),
        np.where(hispanic, UNKNOWN, records.hispanic),
    )


def learned_shares(form):
    return reweight(CENSUS[None], form.hispanic_tilt)[0]


@pytest.mark.parametrize("hidden", [False, True])
def test_the_form_is_recovered_from_labels_or_from_race_alone(hidden):
    records = hide(population(0, 20_000), hispanic=hidden)
    assert learned_shares(learn_form(records, Form.of_census(3))) == pytest.approx(FORM, abs=0.015)


def test_more_black_people_than_predicted_are_not_taken_for_hispanics():
    truth = population(1, 20_000, others_tilt=(1, 6, 1))
    form = learn_form(hide(truth), Form.of_census(3))
    assert learned_shares(form) == pytest.approx(FORM, abs=0.02)
    assert complete(hide(truth), form)[0].mean() == pytest.approx(truth.hispanic.mean(), abs=0.005)


@pytest.mark.parametrize("marked", [0.1, 0.95])
def test_hispanic_as_an_answer_to_the_race_question_is_not_counted_twice(marked):
    truth = population(2, 20_000)
    is_marked = (truth.hispanic == 1) & (np.random.default_rng(3).random(20_000) < marked)
    records = hide(truth, race=is_marked, hispanic=~is_marked)
    p_hispanic = complete(records, learn_form(records, Form.of_census(3)))[0]
    assert p_hispanic.mean() == pytest.approx(truth.hispanic.mean(), abs=0.006)


def test_a_file_borrows_a_form_only_where_it_shows_none_of_its_own():
    another = np.array([0.4, 0.1, 0.5])
    files = [
        population(4, 4000),
        hide(population(5, 8000, form=another)),
        hide(population(6, 100), race=True),
    ]
    shares = [learned_shares(form) for form in learn_forms(files)]
    np.testing.assert_allclose(shares, [FORM, another, FORM], atol=0.03)


def test_one_record_hardly_moves_the_census():
    form = learn_form(one(0, 1), Form.of_census(3))
    assert learned_shares(form) == pytest.approx((10 * CENSUS + [1, 0, 0]) / 11)


@pytest.mark.parametrize("seed", range(20))
def test_any_mix_of_zeros_and_blanks_gives_probabilities_that_keep_what_was_recorded(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 60)
    p = reweight(rng.random((n, 4)) * (rng.random((n, 4)) < 0.6), np.ones(4))
    race, hispanic = rng.integers(-1, 3, n), rng.integers(-1, 2, n)
    records = Records(p[:, 0], p[:, 1:], np.tile(CENSUS, (n, 1)), race, hispanic)
    p_hispanic, others, races = complete(records, learn_form(records, Form.of_census(3)))
    np.testing.assert_allclose([p_hispanic + others.sum(axis=1), races.sum(axis=1)], 1)
    assert (others >= 0).all() and (races >= others - 1e-12).all()
    assert (races[race >= 0, race[race >= 0]] == 1).all()
    assert (p_hispanic[hispanic >= 0] == hispanic[hispanic >= 0]).all()
