"""Check a study's probabilities, match rates and coverage by ground truth."""

import argparse
from pathlib import Path

from onomast.checks import check_study
from onomast.checks.thresholds import add_threshold_arguments, given_thresholds
from onomast.errors import OnomastError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study", type=Path, help="a folder made by `onomast run`, or the DuckDB file of a dbt build"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to write checks/ (beside the database)"
    )
    add_threshold_arguments(parser)


def main(args: argparse.Namespace) -> int:
    database = args.study / "onomast.duckdb" if args.study.is_dir() else args.study
    if not database.is_file():
        raise OnomastError(
            f"{database} does not exist. Give a folder made by `onomast run`, or the DuckDB file "
            "of a `dbt build`."
        )
    out = args.out or database.parent
    checks = check_study(database, out, **given_thresholds(vars(args)))
    print(checks.summary())
    print(f"Data Docs: {out / 'checks' / 'index.html'}")
    return 1 if checks.failed else 0
