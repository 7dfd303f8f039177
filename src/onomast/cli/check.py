"""Check a study's probabilities, match rates and coverage by ground truth."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from onomast.cli.options import add_settings, keywords
from onomast.core.errors import OnomastError
from onomast.core.project import DATABASE
from onomast.core.settings import Settings
from onomast.publish.checks import check_study
from onomast.publish.folder import StudyFolder

WANTED = "a folder made by `onomast run`, or the DuckDB file of a `dbt build`"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", nargs="?", type=Path, help=WANTED)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to write checks/ (beside the database)"
    )
    add_settings(parser, "check")


def main(args: argparse.Namespace) -> int:
    given = keywords(args, "check")
    source, folder = _source(args.study, Settings.of("check", given))
    thresholds = {name: value for name, value in given.items() if name.startswith("min_")}
    out = args.out or folder
    with source as database:
        checks = check_study(database, out, **thresholds)
    print(checks.summary())
    print(f"Data Docs: {out / 'checks' / 'index.html'}")
    return 1 if checks.failed else 0


def _source(study: Path | None, settings: Settings) -> tuple[AbstractContextManager[Path], Path]:
    """The database to check, and the folder that the results go in by default."""
    if settings.profile and not study:
        from onomast.publish.checks.rules import AUDITS
        from onomast.warehouse.copies import warehouse_copy

        return warehouse_copy(settings, AUDITS), Path()
    if settings.profile or not study:
        raise OnomastError(f"Give either --profile for a warehouse, or {WANTED}.")
    if study.is_dir():
        StudyFolder(study).recover()
        study /= DATABASE
    if not study.is_file():
        raise OnomastError(f"{study} does not exist. Give {WANTED}.")
    return nullcontext(study), study.parent
