"""`onomast impute`."""

import argparse
from pathlib import Path

from onomast.api.imputing import impute_file
from onomast.cli.options import add_settings, keywords


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, help="CSV or TSV (also gzipped), Parquet, xlsx or Stata")
    add("-o", "--output", type=Path, required=True, help="a file of any of those formats")
    add_settings(parser, "impute")


def main(args: argparse.Namespace) -> int:
    impute_file(args.input, args.output, **keywords(args, "impute"))
    return 0
