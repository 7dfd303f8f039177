"""Plain dbt, as a user runs it in this repository."""

import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

import onomast
from onomast.core.project import PROJECT
from onomast.core.settings import SQL_METHODS


def test_dbt_build_passes_is_documented_and_agrees_with_the_api(tmp_path):
    database = tmp_path / "onomast.duckdb"
    paths = ["--target-path", tmp_path / "target", "--log-path", tmp_path / "logs"]
    for command in ["build"], ["docs", "generate", "--no-compile"]:
        done = subprocess.run(
            [Path(sys.executable).with_name("dbt"), *command, *paths],
            cwd=PROJECT,
            env=os.environ | {"ONOMAST_DATABASE": str(database)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-3000:]

    described, built = (
        json.loads((tmp_path / "target" / f"{name}.json").read_text())["nodes"]
        for name in ("manifest", "catalog")
    )
    for key in filter(lambda key: key.startswith("model."), built):
        columns = {name for name, c in described[key]["columns"].items() if c["description"]}
        assert described[key]["description"], key
        # The estimator's steps have columns for each variable of a study, which its macros explain.
        if not described[key]["config"]["meta"].get("columns_described_in"):
            assert columns >= set(built[key]["columns"]), key

    seed = PROJECT / "seeds" / "demo" / "onomast_demo_records.csv"
    records = pd.read_csv(seed, dtype=str, keep_default_na=False).query("dataset == 'small'")
    with duckdb.connect(database, read_only=True) as con:
        for method in SQL_METHODS:
            mart = con.sql(f"from probabilities where dataset = 'small' and method = '{method}'")
            expected = onomast.impute(records, method).filter(regex="^p_")
            np.testing.assert_allclose(
                mart.order("record_id").df()[list(expected)], expected, atol=1e-12
            )
