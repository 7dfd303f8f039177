from types import SimpleNamespace

import pandas as pd
import pytest

from onomast.core.errors import OnomastError
from onomast.core.project import PROJECT
from onomast.demos.country import GROUPS, Country
from onomast.demos.housing import STEPS, check_scores, run_demo
from onomast.publish.study import Study
from onomast.reference.manifest import slugify


def test_the_chain_recovers_the_planted_buyers(tmp_path, capsys):
    page = run_demo(tmp_path / "a study").read_text(encoding="utf-8")
    shares = Study(tmp_path / "a study").table("group_shares").query("is_recommended")
    planted = shares["group_name"].map(GROUPS["buyers"].rename(slugify)) / 100
    assert len(shares) == 12 * 3 * 2
    assert (shares["share"] - planted).abs().max() < 0.02
    assert all(words in page for words in ("Māori", "Harbour City", "citizenship", "invented"))
    printed = capsys.readouterr().out
    assert printed.index("On 3,500 labelled people") < printed.index("pack collapse")


@pytest.mark.parametrize(("auc", "error"), [(0.8, 0.01), (0.95, 0.08), (float("nan"), 0.01)])
def test_poor_scores_stop_the_chain(auc, error):
    scores = pd.DataFrame(
        [{"method": "full", "n": 3500, "hand_till_auc": auc, "share_error": error}]
    )
    with pytest.raises(OnomastError, match="too poor"):
        check_scores(SimpleNamespace(table=lambda name: scores, report="report.html"))


def test_the_country_is_the_same_each_time():
    pd.testing.assert_frame_equal(Country(20_000).sales(50), Country(20_000).sales(50))


def test_the_tutorial_gives_the_commands_that_the_demo_runs():
    text = (PROJECT / "docs/tutorials/housing.md").read_text(encoding="utf-8")
    words = " ".join(text.replace("\\\n", "").split())
    for command in STEPS.values():
        assert f"onomast {command.partition(' --note')[0]}" in words
