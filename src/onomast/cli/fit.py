"""`onomast fit`."""

import argparse
from pathlib import Path

from onomast.cli.options import add_settings, keywords


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, help="labelled records, in any format that impute reads")
    add("-o", "--output", type=Path, required=True, help="the model file, such as model.json")
    add_settings(parser, "fit")


def main(args: argparse.Namespace) -> int:
    from onomast.api.fitting import fit

    model = fit(args.input, args.output, **keywords(args, "fit"))
    print(model)
    print(f"Wrote {args.output}. Use it with --model.")
    return 0
