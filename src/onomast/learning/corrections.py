"""A fitted model and known totals: read once, and applied alike by `impute` and by a study."""

from dataclasses import replace

import numpy as np
import pandas as pd

from onomast.core.settings import Settings
from onomast.learning.model import fitted_pack, load_model, read_model
from onomast.learning.totals import Totals, read_totals
from onomast.reference.manifest import read_manifest
from onomast.stats import Floats


def open_corrections(settings: Settings) -> Settings:
    """The settings with a Model and Totals for their files, and the model's pack and features."""
    if settings.model is not None:
        model = read_model(settings.model)
        pack = fitted_pack(model, settings.pack)
        load_model(model, read_manifest(pack))
        settings = replace(settings, model=model, pack=pack, features=model.features)
    if settings.rake_to is not None:
        totals = read_totals(settings.rake_to, read_manifest(settings.pack))
        settings = replace(settings, rake_to=totals)
    return settings


def rake_datasets(totals: Totals, p: Floats, records: pd.DataFrame) -> Floats:
    """Rake each dataset of `records`, which have dataset, weight and, if needed, rake_place."""
    raked: Floats = p / p.sum(axis=1, keepdims=True)
    weights = records["weight"].to_numpy(np.float64)
    datasets = records.groupby("dataset").indices
    for rows in datasets.values():
        places = records["rake_place"].iloc[rows] if totals.by else None
        # One input of several may lack the column.
        if places is None or places.notna().any() or len(datasets) == 1:
            raked[rows] = totals.rake(raked[rows], places, weights[rows])
    return raked
