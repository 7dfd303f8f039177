"""The graph of models, and the parse of it that studies share."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from onomast.backends.dbt_runner import graph_vars, vars_flag
from onomast.core.project import PROJECT

LAYERS = [
    "reference",
    "staging",
    "imputation",
    "validation",
    "completion",
    "estimates",
    "shares",
    "audits",
]
EVERYTHING = {
    **{"pack": "us4", "relation": "cases", "key": "id", "engine": True, "method": "bisg"},
    **{role: role for role in ("full_name", "tract", "race", "ethnicity", "weight", "by")},
    **{role: role for role in ("case_id", "cluster", "dataset", "rake_place")},
    **{"outcomes": ["y"], "controls": ["age"], "features": ["court"], "compare": ["wru_"]},
    **{"model": "model.json", "rake_to": "totals.csv", "reference": "black", "min_cell": 0},
}


def parse(folder, settings):
    flags = ["--project-dir", PROJECT, "--profiles-dir", PROJECT, *vars_flag(settings)]
    flags += ["--target-path", folder, "--log-path", folder]
    command = [sys.executable, "-m", "dbt.cli.main", "parse", *flags]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    nodes = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))["nodes"]
    return {name: node for name, node in nodes.items() if node["resource_type"] == "model"}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return parse(tmp_path_factory.mktemp("graph"), EVERYTHING)


def test_data_flows_one_way(models):
    def layer(name):
        return LAYERS.index(Path(models[name]["patch_path"]).parent.name)

    edges = [(ref, name) for name, model in models.items() for ref in model["depends_on"]["nodes"]]
    assert [(a, b) for a, b in edges if a in models and layer(a) > layer(b)] == []


def test_only_the_graph_settings_change_a_ref_or_a_config(models, tmp_path):
    shared = parse(tmp_path, graph_vars(EVERYTHING))
    assert shared.keys() == models.keys()
    for name, model in models.items():
        assert set(model["depends_on"]["nodes"]) <= set(shared[name]["depends_on"]["nodes"]), name
        assert model["config"] == shared[name]["config"], name
