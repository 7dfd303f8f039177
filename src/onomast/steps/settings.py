"""The study's settings, as Python models see them."""

import json
from dataclasses import dataclass, field

from duckdb import DuckDBPyRelation

from onomast.core.roles import ROLES
from onomast.core.settings import Settings, specs
from onomast.reference.manifest import Manifest


@dataclass
class StudySettings(Settings):
    """With the pack, and the aliases in staging of the outcomes and the controls."""

    manifest: Manifest = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)
    outcome_aliases: list[str] = field(default_factory=list)
    control_aliases: list[str] = field(default_factory=list)


def read_settings(study_settings: DuckDBPyRelation) -> StudySettings:
    stored = json.loads(study_settings.select("settings").fetchall()[0][0])
    return StudySettings(
        roles={role: stored[role] for role in ROLES if stored[role]},
        **{name: stored[name] for name in specs("dbt") if stored.get(name) is not None},
        manifest=stored["manifest"],
        groups=stored["groups"],
        outcome_aliases=[column["alias"] for column in stored["columns"]["outcomes"]],
        control_aliases=[column["alias"] for column in stored["columns"]["controls"]],
    )
