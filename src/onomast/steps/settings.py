"""The study's settings, as Python models see them."""

import json
from typing import Any

from duckdb import DuckDBPyRelation

Settings = dict[str, Any]


def read_settings(study_settings: DuckDBPyRelation) -> Settings:
    """Every setting, with `manifest`, `groups` (the output slugs) and `columns` (the aliases)."""
    return dict(json.loads(study_settings.select("settings").fetchall()[0][0]))
