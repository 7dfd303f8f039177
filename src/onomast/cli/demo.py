"""Run a study on generated records."""

import argparse
from importlib import import_module
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study", nargs="?", choices=["courts", "crashes", "housing"], default="courts"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="the study's folder (demo/STUDY)")


def main(args: argparse.Namespace) -> int:
    print(f"Running the {args.study} study on generated records: none is a real person's.")
    demo = import_module(f"onomast.demos.{args.study}")
    print(f"Report: {demo.run_demo(args.out or Path('demo', args.study))}")
    return 0
