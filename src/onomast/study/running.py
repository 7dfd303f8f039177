"""`run`: stage the inputs, build with dbt, publish."""

import hashlib
import shutil
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

import duckdb

from onomast import __version__
from onomast.cache import reference_database
from onomast.checks import check_study
from onomast.dbt_runner import run_dbt
from onomast.engine import Engine, open_engine
from onomast.errors import OnomastError
from onomast.progress import progress
from onomast.roles import ROLES
from onomast.study.folder import DATABASE, FORMAT, StudyFolder
from onomast.study.inputs import Dataset, name_datasets, stage_inputs
from onomast.study.options import StudyOptions
from onomast.study.publishing import copy_results
from onomast.study.results import Study
from onomast.warehouse.options import Warehouse

Say = Callable[[str], None]

# The checks and the report need these, which load while dbt works in its own process.
SLOW_IMPORTS = ("onomast.checks.expectations", "onomast.report")


def run(sources: Any = None, out: str | PathLike[str] = "study", **keywords: Any) -> Study:
    """Run a study, and write it in the folder `out`.

    `sources` is a path or a frame, a list of them, or a mapping from dataset names to them.
    Keywords are roles, such as `race="race"`, the fields of `StudyOptions`, such as
    `outcomes=["evicted"]`, the thresholds of the checks, and the fields of `Warehouse`.
    """
    return run_study(sources, out, keywords, lambda line: None)


def run_study(sources: Any, out: str | PathLike[str], keywords: dict[str, Any], say: Say) -> Study:
    """`run`, which can `say` what it used and found."""
    warehouse, options = Warehouse.pop(keywords), StudyOptions.of(keywords)
    has_sources = bool(sources) if isinstance(sources, list) else sources is not None
    if warehouse and (has_sources or not warehouse.relation):
        raise OnomastError("With --profile, name the records with --relation, and give no files.")
    folder = StudyFolder(out)
    with folder.replacing() as (scratch, staged):
        folder.refuse_to_overwrite([DATABASE, "report.html"])
        settings = options.settings(scratch)
        if warehouse:
            from onomast.warehouse.study import warehouse_study

            facts = _study_facts(settings)
            with warehouse_study(
                warehouse, options, settings, facts, scratch, staged, say
            ) as built:
                _publish(built, staged, say)
        else:
            _publish(_build(sources, options, settings, scratch, say), staged, say)
    return Study(folder.path)


def _build(
    sources: Any, options: StudyOptions, settings: dict[str, Any], scratch: Path, say: Say
) -> Path:
    """Build every model in a copy of the reference database."""
    named = name_datasets(sources)
    built = Path(shutil.copyfile(reference_database(options.pack), scratch / DATABASE))
    with open_engine(options.pack) as engine, progress(engine.con, "Reading"):
        datasets, pointers = stage_inputs(engine, named, options, settings, built, say)
        facts = {d.name: _dataset_facts(engine, d, named[d.name]) for d in datasets}
    # Each dataset lists the user's headers, so the study need not list our names for them.
    facts[""] = dict.fromkeys(ROLES) | _study_facts(settings)
    with duckdb.connect() as idle, progress(idle, "Building"), ThreadPoolExecutor(1) as pool:
        pool.map(import_module, SLOW_IMPORTS)
        arguments = ["run", "--exclude", "path:models/reference"]
        # Python models hold arrays of every record, so in a large study they take turns.
        arguments += ["--threads", "1"] * (sum(d.n_records for d in datasets) > 3_000_000)
        run_dbt(arguments, settings | pointers | {"provenance": facts}, scratch)
    return built


def _publish(built: Path, staged: Path, say: Say) -> None:
    """Draw the report from the aggregates while the records' results are copied and checked."""
    from onomast.report import write_report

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
    say(checks.summary())


def _study_facts(settings: Mapping[str, Any]) -> dict[str, Any]:
    """What dbt cannot know of a study's provenance."""
    facts = {"format": FORMAT, "onomast_version": __version__, "duckdb_version": duckdb.__version__}
    for name in "model", "rake_to":
        if path := settings.get(name):
            facts |= {name: Path(path).name, f"{name}_sha256": _sha256(path)}
    return facts


def _dataset_facts(engine: Engine, dataset: Dataset, source: Any) -> dict[str, Any]:
    facts = {"n_records": dataset.n_records, **dataset.roles}
    if isinstance(source, str | PathLike):
        return facts | {"file": Path(source).name, "sha256": _sha256(source)}
    used = [*dataset.roles.values(), *dataset.columns.values()]
    cells = ", ".join(map(dataset.table.column, used))
    (digest,) = engine.row(f"select bit_xor(hash(record_id, {cells})) from {dataset.table.view}")
    return facts | {"frame_hash": f"{digest:016x}"}


def _sha256(path: str | PathLike[str]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
