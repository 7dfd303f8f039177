"""`onomast run`."""

import argparse
import gc
from pathlib import Path

from onomast.checks.thresholds import add_threshold_arguments
from onomast.cli.options import add_input_arguments, input_options
from onomast.study.options import LABELS, SPLIT_RULES
from onomast.study.running import run_study
from onomast.warehouse.options import add_warehouse_arguments

# Flag -> keyword, what it takes, help.
REPEATED = {
    "--outcome": ("outcomes", "COL[:TYPE]", "estimate its disparities; yes_no, category or number"),
    "--control": ("controls", "COL", "adjust the disparities for it"),
    "--feature": ("features", "COL", "let `learned` use it"),
    "--compare": ("compare", "PREFIX", "judge another tool's columns PREFIX<group> too"),
    "--benchmark": ("benchmarks", "FILE", "group shares to compare with"),
    "--display": ("display_groups", "NAME=GROUP,GROUP", "merge groups in the report's shares"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="*", type=Path, metavar="INPUT", help="a file for each dataset")
    add("--out", type=Path, required=True, metavar="DIR", help="the study's folder")
    for name, (keyword, metavar, text) in REPEATED.items():
        add(name, dest=keyword, action="append", metavar=metavar, help=f"{text} (repeatable)")
    add("--by", metavar="COL", help="also estimate within each of its values")
    add("--reference", metavar="GROUP", help="the group that gaps are taken from (the largest)")
    add("--method", help="rest the results on this method, whatever the labels favour")
    add("--model", metavar="FILE", help="a model from `onomast fit`")
    add("--rake-to", metavar="FILE", help="known group totals, overall or by place")
    add("--labels", choices=LABELS, help="how the labels were gathered (self-reported)")
    add("--split-rule", choices=SPLIT_RULES, help="simple ignores a recorded race (bayes)")
    add("--bin-width", type=float, metavar="SHARE", help="of the calibration bins (0.2)")
    add(
        "--roc-threshold",
        dest="roc_thresholds",
        action="append",
        type=float,
        metavar="P",
        help="add this threshold to the ROC curves (repeatable)",
    )
    add("--min-cell", type=int, metavar="N", help="hide figures for groups of fewer people (11)")
    add("--note", metavar="TEXT", help="a line to show at the top of the report")
    add_input_arguments(parser)
    add_threshold_arguments(parser)
    add_warehouse_arguments(parser, building=True)


def main(args: argparse.Namespace) -> int:
    keywords = {k: v for k, v in vars(args).items() if k not in ("inputs", "out", "label")}
    study = run_study(args.inputs, args.out, keywords | input_options(args), print)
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
