"""Check a study's probabilities, match rates and coverage by ground truth."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from onomast.checks import check_study
from onomast.checks.thresholds import add_threshold_arguments, given_thresholds
from onomast.errors import OnomastError
from onomast.study.folder import DATABASE, StudyFolder
from onomast.warehouse.options import Warehouse, add_warehouse_arguments

WANTED = "a folder made by `onomast run`, or the DuckDB file of a `dbt build`"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", nargs="?", type=Path, help=WANTED)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to write checks/ (beside the database)"
    )
    add_threshold_arguments(parser)
    add_warehouse_arguments(parser)


def main(args: argparse.Namespace) -> int:
    thresholds = given_thresholds(vars(args))
    source, folder = _source(args.study, Warehouse.pop(dict(vars(args))))
    out = args.out or folder
    with source as database:
        checks = check_study(database, out, **thresholds)
    print(checks.summary())
    print(f"Data Docs: {out / 'checks' / 'index.html'}")
    return 1 if checks.failed else 0


def _source(
    study: Path | None, warehouse: Warehouse | None
) -> tuple[AbstractContextManager[Path], Path]:
    """The database to check, and the folder that the results go in by default."""
    if warehouse and not study:
        from onomast.checks.rules import AUDITS
        from onomast.warehouse.copies import warehouse_copy

        return warehouse_copy(warehouse, AUDITS), Path()
    if warehouse or not study:
        raise OnomastError(f"Give either --profile for a warehouse, or {WANTED}.")
    if study.is_dir():
        StudyFolder(study).recover()
        study /= DATABASE
    if not study.is_file():
        raise OnomastError(f"{study} does not exist. Give {WANTED}.")
    return nullcontext(study), study.parent
