"""`onomast run`."""

import argparse
import gc
from pathlib import Path

from onomast.api.running import run
from onomast.cli.options import add_settings, keywords


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="*", type=Path, metavar="INPUT", help="a file for each dataset")
    add("--out", type=Path, required=True, metavar="DIR", help="the study's folder")
    add_settings(parser, "run")


def main(args: argparse.Namespace) -> int:
    study = run(args.inputs, args.out, **keywords(args, "run"))
    verdicts = study.table("verdicts")
    for dataset, method in study.table("study_methods")[["dataset", "method"]].to_numpy():
        groups = verdicts[verdicts["dataset"] == dataset].groupby("verdict")["group_name"]
        found = "; ".join(f"{verdict} {', '.join(names)}" for verdict, names in groups)
        print(f"{dataset}: method {method}. Verdicts: {found}.")
    for fit in study.table("disparity_estimators").query("not is_converged").itertuples():
        print(f'{fit.dataset}: {fit.title} did not converge for "{fit.outcome}".')
    print(f"Wrote {study.report}")
    gc.freeze()  # spares the collector a second at exit
    return 0
