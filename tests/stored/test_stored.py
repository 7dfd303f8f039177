"""What release 0.1.0 stored gives what it gave then. It made both files from invented records."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import onomast
from onomast.learning.model import load_model
from onomast.reference.manifest import read_manifest

MODEL = Path(__file__).with_name("model_0.1.0.json")
SCORES = pd.read_csv(Path(__file__).with_name("scores_0.1.0.csv"), dtype={"zip": str})


@pytest.mark.parametrize(
    ("method", "options"), [("full", {"pack": "us_v1"}), ("learned", {"model": MODEL})]
)
def test_the_scores_are_unchanged(method, options):
    then = SCORES[SCORES["method"] == method]
    now = onomast.impute(then[["first_name", "middle_name", "last_name", "zip"]], **options)
    np.testing.assert_allclose(now.filter(regex="^p_"), then.filter(regex="^p_"), atol=1e-6)


def test_a_model_is_not_applied_to_another_edition_of_its_pack():
    with pytest.raises(onomast.OnomastError, match="us_v1"):
        load_model(MODEL, read_manifest("us"))
