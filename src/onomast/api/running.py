"""`run`: stage the inputs, build with dbt, publish."""

import hashlib
import logging
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

import duckdb

from onomast import __version__
from onomast.api.inputs import name_datasets, stage_inputs
from onomast.api.variables import study_vars
from onomast.backends.cache import reference_database
from onomast.backends.dbt_process import run_dbt
from onomast.core.errors import OnomastError
from onomast.core.progress import progress
from onomast.core.project import DATABASE
from onomast.core.roles import ROLES
from onomast.core.settings import Settings
from onomast.engine import Engine, open_engine
from onomast.publish.checks import check_study
from onomast.publish.copying import copy_results
from onomast.publish.folder import FORMAT, StudyFolder
from onomast.publish.study import Study
from onomast.records.intake import Records
from onomast.tables.asides import line_ranges

# The checks and the report need these, which load while dbt works in its own process.
SLOW_IMPORTS = ("onomast.publish.checks.expectations", "onomast.publish.report")
# Ranges of lines that provenance lists for each input.
MAX_LINES = 20_000


def run(sources: Any = None, out: str | PathLike[str] = "study", **keywords: Any) -> Study:
    """Run a study, and write it in the folder `out`.

    `sources` is a path or a frame, a list of them, or a mapping from dataset names to them.
    Keywords are roles, such as `race="race"`, and settings, such as `outcomes=["evicted"]`.
    The logger `onomast` is told what was used and found.
    """
    given = Settings.of("run", keywords)
    has_sources = bool(sources) if isinstance(sources, list) else sources is not None
    if given.profile and (has_sources or not given.relation):
        raise OnomastError("With --profile, name the records with --relation, and give no files.")
    folder = StudyFolder(out)
    with folder.replacing() as (scratch, staged):
        folder.refuse_to_overwrite([DATABASE, "report.html"])
        settings, variables = study_vars(given, scratch)
        if settings.profile:
            from onomast.api.remote import warehouse_study

            facts = _study_facts(variables)
            with warehouse_study(settings, variables, facts, scratch, staged) as built:
                _publish(built, staged)
        else:
            _publish(_build(sources, settings, variables, scratch), staged)
    return Study(folder.path)


def _build(sources: Any, settings: Settings, variables: dict[str, Any], scratch: Path) -> Path:
    """Build every model in a copy of the reference database."""
    named = name_datasets(sources)
    built = Path(shutil.copyfile(reference_database(settings.pack), scratch / DATABASE))
    with open_engine(settings.pack) as engine, progress(engine.con, "Reading"):
        datasets, pointers = stage_inputs(engine, named, settings, built)
        facts = {name: _dataset_facts(engine, datasets[name], named[name]) for name in named}
    # Each dataset lists the user's headers, so the study need not list our names for them.
    facts[""] = dict.fromkeys(ROLES) | _study_facts(variables)
    with duckdb.connect() as idle, progress(idle, "Building"), ThreadPoolExecutor(1) as pool:
        pool.map(import_module, SLOW_IMPORTS)
        arguments = ["run", "--exclude", "path:models/reference"]
        # Python models hold arrays of every record, so in a large study they take turns.
        arguments += ["--threads", "1"] * (sum(d.n_records for d in datasets.values()) > 3_000_000)
        run_dbt(arguments, variables | pointers | {"provenance": facts}, scratch)
    return built


def _publish(built: Path, staged: Path) -> None:
    """Draw the report from the aggregates while the records' results are copied and checked."""
    from onomast.publish.report import write_report

    with ThreadPoolExecutor(1) as pool:
        report = pool.submit(write_report, built, staged)
        if built.parent != staged:
            copy_results(built, staged)
        checks = check_study(staged / DATABASE, staged)
    if checks.broken:
        raise OnomastError(
            f"The results are not sound, and were not kept. {' '.join(checks.broken)} "
            "Please report this as a fault in onomast."
        )
    report.result()
    logging.getLogger("onomast").info(checks.summary())


def _study_facts(variables: Mapping[str, Any]) -> dict[str, Any]:
    """What dbt cannot know of a study's provenance."""
    facts = {"format": FORMAT, "onomast_version": __version__, "duckdb_version": duckdb.__version__}
    for name in "model", "rake_to":
        if path := variables.get(name):
            facts |= {name: Path(path).name, f"{name}_sha256": _sha256(path)}
    return facts


def _dataset_facts(engine: Engine, dataset: Records, source: Any) -> dict[str, Any]:
    facts = {"n_records": dataset.n_records, **dataset.roles, "notes": dataset.notes or None}
    facts["n_rows_left_out"] = len(dataset.left_out)
    facts["lines_left_out"] = line_ranges(dataset.left_out, MAX_LINES) or None
    if isinstance(source, str | PathLike):
        return facts | {"file": Path(source).name, "sha256": _sha256(source)}
    used = [*dataset.roles.values(), *dataset.columns.values()]
    cells = ", ".join(map(dataset.table.column, used))
    (digest,) = engine.row(f"select bit_xor(hash(record_id, {cells})) from {dataset.table.view}")
    return facts | {"frame_hash": f"{digest:016x}"}


def _sha256(path: str | PathLike[str]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
