import numpy as np
import pytest

from onomast.stats.split import UNKNOWN, Form, Records, learn_form, learn_forms, reweight

CENSUS = np.array([0.2, 0.05, 0.75])  # white, Black, other
FORM = np.array([0.9, 0.08, 0.02])


def one(race, hispanic, others=(0.3, 0.2, 0.1), p_hispanic=0.4, census=CENSUS):
    cells = [p_hispanic, others, census, race, hispanic]
    return Records(*(np.array([cell]) for cell in cells))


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
    assert form.others_tilt[1] / form.others_tilt[0] == pytest.approx(6, rel=0.1)


@pytest.mark.parametrize("marked", [0.1, 0.95])
def test_hispanic_as_an_answer_to_the_race_question_is_not_counted_twice(marked):
    truth = population(2, 20_000)
    is_marked = (truth.hispanic == 1) & (np.random.default_rng(3).random(20_000) < marked)
    records = hide(truth, race=is_marked, hispanic=~is_marked)
    form = learn_form(records, Form.of_census(3))
    assert form.unmarked == pytest.approx(1 - marked, abs=0.02)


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
