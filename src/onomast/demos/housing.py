"""The housing study: from a roll with no labels to the mix of buyers known only by surname."""

import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from onomast.core.errors import OnomastError
from onomast.demos import write_records
from onomast.demos.country import CITY, GROUPS, Country
from onomast.publish.study import Study

N_LABELLED, N_SALES = 3_500, 3_922
# What the roll's scores must reach on the labelled sample, for the sales to be scored from them.
MIN_AUC, MAX_SHARE_ERROR = 0.9, 0.05
_NOTE = "--note 'Generated records: the country, its names and its people are invented.'"
_REST = "pacific_nfd,samoan,tongan,asian_nfd,japanese,korean,south_asian,middle_eastern,other"
# The tutorial's commands, run in the demo's folder.
STEPS = {
    "build": "pack build --pack nz --places generated/census.csv -o packs/places",
    "learn": "pack learn generated/roll.csv --pack packs/places "
    "--known-names generated/known_names.csv -o packs/names",
    "validate": "run generated/sample.csv --pack packs/names --race-ethnicity ethnicity "
    f"--out validation {_NOTE}",
    "score": "impute generated/roll.csv --pack packs/names -o generated/scored_roll.parquet",
    "collapse": "pack collapse generated/scored_roll.parquet --pack packs/names "
    f"--region '{CITY}' -o packs/surnames",
    "study": "run generated/sales.csv --pack packs/surnames --last-name buyers "
    f"--benchmark generated/residents.csv --display Other={_REST} --out . {_NOTE}",
}


def generate(out: Path, n_people: int) -> None:
    """Write what the analyst starts with. Only the sample has labels."""
    country = Country(n_people)
    census = country.census()
    residents = census.groupby("region")[list(GROUPS.index)].sum()
    residents.loc["The whole country"] = residents.sum()
    tables = {
        "census": census,
        "residents": residents.loc[[CITY, "The whole country"]].reset_index(),
        "roll": country.people(n_people).drop(columns="ethnicity"),
        "known_names": country.known_names(),
        "sample": country.people(N_LABELLED),
        "sales": country.sales(N_SALES),
    }
    write_records(out, tables)


def check_scores(validation: Study) -> str:
    """Describe how `full` did on the labelled sample, or refuse to go on."""
    scores = validation.table("method_scores").set_index("method").loc["full"]
    found = (
        f"On {scores['n']:,} labelled people, the roll's scores have an AUC of "
        f"{scores['hand_till_auc']:.3f}, and miss the shares by {100 * scores['share_error']:.1f} "
        "points in all."
    )
    if not (scores["hand_till_auc"] >= MIN_AUC and scores["share_error"] <= MAX_SHARE_ERROR):
        raise OnomastError(f"{found} That is too poor to rely on. See {validation.report}.")
    return found


def run_demo(out: Path, n_people: int = 200_000) -> Path:
    """Run every step under `out`, and return the report on the sales."""
    generate(out, n_people)
    with chdir(out):
        for step, command in STEPS.items():
            print(f"\n$ onomast {command}", flush=True)
            if subprocess.call([sys.executable, "-P", "-m", "onomast", *shlex.split(command)]):
                raise OnomastError(f'The demo stopped at its step "{step}", for the reason above.')
            if step == "validate":
                print(check_scores(Study(Path("validation"))))
    return out / "report.html"
