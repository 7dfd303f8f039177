"""`onomast fit`."""

import argparse
from pathlib import Path

from onomast.cli.options import add_input_arguments, input_options, named_roles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, help="labelled records, in any format that impute reads")
    add("-o", "--output", type=Path, required=True, help="the model file, such as model.json")
    add(
        "--feature",
        action="append",
        default=[],
        metavar="COL",
        help="a column to learn from (COL:category if its numbers are codes); may be repeated",
    )
    add_input_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from onomast.learning.fitting import fit

    keywords = input_options(args) | named_roles(args)
    model = fit(args.input, args.output, features=args.feature, say=print, **keywords)
    print(model)
    print(f"Wrote {args.output}. Use it with --model.")
    return 0
