"""fBISG and BIRDiE against the outputs of the R packages wru and birdie."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import onomast
from onomast.packs.store import save_pack
from onomast.reference.store import Pack
from onomast.stats.birdie import birdie
from onomast.stats.birdie_linear import birdie_linear
from onomast.stats.birdie_mixed import birdie_mixed
from onomast.stats.fbisg import fbisg
from onomast.stats.means import GroupMeans, ols_means
from onomast.stats.sampling import Sample
from onomast.stats.variables import combine


@pytest.fixture(scope="module")
def golden(shared):
    def read(name, **options):
        return pd.read_csv(shared / "golden" / name, **options)

    records, counts = read("records.csv"), read("place_counts.csv", index_col=0)
    y, levels = pd.factorize(records.y_cat)
    estimates = read("estimates.csv")

    def expected(fit):
        table = estimates[estimates.fit == fit].pivot(
            index="level", columns="race", values="estimate"
        )
        return (table if fit.startswith("linear") else table.loc[levels])[counts.columns].to_numpy()

    return SimpleNamespace(
        read=read,
        table=lambda name: read(f"{name}.csv.gz", index_col=0).to_numpy(),
        records=records,
        counts=counts,
        places=counts.index.get_indexer(records.place),
        y=y,
        ones=np.ones(len(y)),
        expected=expected,
    )


def rates(q, y, weights):
    return np.array([GroupMeans(q, 1.0 * (y == v), Sample(weights)).means for v in np.unique(y)])


@pytest.mark.parametrize(
    ("name", "n_names"), [("fbisg", 1), ("fbisg_middle", 3), ("wru_fbisg_middle", 3)]
)
def test_fbisg_matches_the_gibbs_sampler(golden, name, n_names):
    def counts(kind):
        table = golden.read(f"{kind}_counts.csv", index_col=0)
        if name.startswith("wru"):
            table["other"] += table.pop("aian")
        return table

    likelihood = 1.0
    for kind in ["surname", "first", "middle"][:n_names]:
        table = counts(kind)
        likelihood *= (table / table.sum()).to_numpy()[
            table.index.get_indexer(golden.records[kind])
        ]
    q, is_converged = fbisg(likelihood, golden.places, counts("place").to_numpy(float))
    error = np.abs(q - golden.table(name))
    assert is_converged
    assert error.mean() < 0.001
    assert error.max() < 0.06


@pytest.mark.parametrize(
    "fit",
    [
        "pooled",
        "pooled_w",
        "pooled_fbisg",
        "pooled_alpha2",
        "saturated",
        "saturated_w",
        "saturated_fbisg",
        "saturated_x",
    ],
)
def test_birdie_matches(golden, fit):
    model, _, variant = fit.partition("_")
    p = golden.table("fbisg" if variant == "fbisg" else "bisg")
    weights = golden.records.weight.to_numpy() if variant == "w" else golden.ones
    cells = golden.places * (model == "saturated")
    if variant == "x":
        cells = combine(cells, pd.factorize(golden.records.x_cat)[0])
    prior = np.ones((3, 6)) if variant == "alpha2" else None
    update = birdie(p, golden.y, cells, weights, prior)
    assert update.is_converged
    np.testing.assert_allclose(rates(update.q, golden.y, weights), golden.expected(fit), atol=1e-6)
    if not variant:
        np.testing.assert_allclose(update.q, golden.table(f"updated_{fit}"), atol=1e-6)


def test_weighting_with_weights_matches(golden):
    found = rates(golden.table("bisg"), golden.y, golden.records.weight.to_numpy())
    np.testing.assert_allclose(found, golden.expected("weighting_w"), atol=1e-9, rtol=0)


def test_mixed_model_is_near(golden):
    update = birdie_mixed(golden.table("bisg"), golden.y, golden.places, [], golden.ones)
    assert update.is_converged
    np.testing.assert_allclose(
        rates(update.q, golden.y, golden.ones), golden.expected("mixed"), atol=0.03
    )


@pytest.mark.parametrize(("fit", "columns"), [("linear", []), ("linear_x", ["x_num"])])
def test_linear_model_matches(golden, fit, columns):
    y, x = (
        golden.records.y_num.to_numpy(),
        sparse.csr_array(golden.records[columns].to_numpy(float)),
    )
    update = birdie_linear(golden.table("bisg"), y, x, golden.ones)
    assert update.is_converged
    np.testing.assert_allclose(
        y @ update.q / update.q.sum(axis=0), golden.expected(fit)[0], atol=0.025
    )


def test_ols_has_the_published_error(golden):
    p, sample = golden.table("bisg"), Sample(golden.ones)
    truth = np.eye(6)[golden.counts.columns.get_indexer(golden.records.true_race)]
    means = [ols_means(p, 1.0 * (golden.y == level), sample).means for level in range(3)]
    assert np.abs(means - rates(truth, golden.y, golden.ones)).mean() == pytest.approx(
        0.0085, abs=5e-5
    )


def test_a_whole_study_matches(golden, tmp_path):
    groups = list(golden.counts.columns)
    manifest = {"format": 1, "name": "golden", "title": "Golden", "levels": [{"name": "area"}]}
    manifest["groups"] = [{"name": g, "slug": g, "labels": []} for g in groups]
    places = golden.counts.rename_axis("code").reset_index()
    places = places.assign(level="area", parent_level=None, parent_code=None)
    tables = {"last_names": golden.read("surname_counts.csv"), "places": places}
    save_pack(Pack(manifest, tables), tmp_path / "pack")
    records = golden.records[["surname", "place", "y_cat"]]
    study = onomast.run(
        records, tmp_path / "study", pack=tmp_path / "pack", method="bisg", outcomes=["y_cat"]
    )

    p = study.table("probabilities").set_index("method")[[f"p_{g}" for g in groups]]
    np.testing.assert_allclose(p.loc["birdie"], golden.table("updated_saturated"), atol=1e-6)
    assert np.abs(p.loc["fbisg"].to_numpy() - golden.table("fbisg")).mean() < 0.001
    rows = study.table("disparities").set_index(["estimator", "level", "group_name"]).sort_index()
    expected = golden.read("estimates.csv").set_index(["fit", "level", "race"]).sort_index()
    for estimator, fit, tolerance in [
        ("weighting", "weighting", 1e-9),
        ("birdie", "saturated", 1e-6),
        ("birdie_pooled", "pooled", 1e-6),
    ]:
        np.testing.assert_allclose(
            rows.estimate[estimator], expected.estimate[fit], atol=tolerance, rtol=0
        )
    np.testing.assert_allclose(
        rows.standard_error["weighting"], expected.se["weighting"], atol=1e-9
    )
