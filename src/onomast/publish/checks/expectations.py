"""Validate the rules with Great Expectations, and render its Data Docs as one offline page."""

import html
import sys
from importlib.util import find_spec
from pathlib import Path

# Great Expectations probes for Spark Connect, which without gRPC can end the process with status 0.
if find_spec("grpc") is None:
    sys.modules["pyspark.sql.connect"] = None  # type: ignore[assignment]

import great_expectations as gx
import pandas as pd
from great_expectations.core import RunIdentifier
from great_expectations.data_context.types import base as gx_config
from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView

from onomast.publish.checks.rules import Rule


def validate(rules: list[Rule], notes: list[str]) -> tuple[list[Rule], str]:
    """The rules that fail, and the Data Docs page, which starts with `notes`."""
    config = gx_config.DataContextConfig(
        store_backend_defaults=gx_config.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=gx_config.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    audits = pd.DataFrame({rule.name: pd.Series(rule.values.to_numpy(float)) for rule in rules})
    batch = context.data_sources.add_pandas("study").read_dataframe(audits, asset_name="audits")
    result = batch.validate(gx.ExpectationSuite("onomast", [_expectation(r) for r in rules]))
    passed = {r.expectation_config.kwargs["column"] for r in result.results if r.success}

    # The renderer fails on NumPy 2's numbers.
    for outcome in result.results:
        outcome.result["observed_value"] = round(float(outcome.result["observed_value"]), 3)
    result.meta["run_id"] = RunIdentifier(run_name="onomast")
    document = ValidationResultsPageRenderer().render(result)
    # The stock page loads scripts, styles and a logo from the internet.
    view = DefaultJinjaPageView(custom_views_directory=Path(__file__).parent)
    page = view.render(document, template="data_docs.html.j2", notes=notes)
    return [rule for rule in rules if rule.name not in passed], page


def _expectation(rule: Rule) -> gx.expectations.Expectation:
    # Data Docs do not escape a description.
    common = {"column": rule.name, "description": html.escape(rule.claim)}
    if rule.is_invariant:
        return gx.expectations.ExpectColumnMaxToBeBetween(max_value=0, **common)
    return gx.expectations.ExpectColumnMinToBeBetween(min_value=rule.minimum, **common)
