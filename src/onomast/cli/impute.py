"""`onomast impute`."""

import argparse
from pathlib import Path

from onomast.cli.options import add_input_arguments, input_options, named_roles
from onomast.imputing import METHODS, Options, impute_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, help="CSV or TSV (also gzipped), Parquet, xlsx or Stata")
    add("-o", "--output", type=Path, required=True, help="a file of any of those formats")
    add("--method", help=f"{', '.join(METHODS)}; full by default")
    add("--explain", action="store_true", help="add the probabilities after each step")
    add("--split", action="store_true", help="add probabilities of race apart from ethnicity")
    add(
        "--split-rule",
        choices=["bayes", "simple"],
        default="bayes",
        help="whether a recorded race bears on ethnicity (bayes, the default) or not (simple)",
    )
    add("--model", metavar="FILE", help="a model from `onomast fit`")
    add("--rake-to", metavar="FILE", help="known group totals, overall or by place")
    add_input_arguments(parser)


def main(args: argparse.Namespace) -> int:
    own = ("method", "explain", "split", "split_rule", "model", "rake_to")
    chosen = {name: getattr(args, name) for name in own}
    options = Options(**chosen, **input_options(args), roles=named_roles(args))
    impute_file(args.input, args.output, options, print)
    return 0
