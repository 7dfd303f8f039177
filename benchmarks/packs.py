"""Learned and collapsed packs on real people, each measured on people that it never saw."""

import tempfile
from pathlib import Path

import pandas as pd

import onomast
from benchmarks.common import CENSUS, TEN_SETS, P, hand_till, log_loss, share_error, truth
from onomast.packs.collapsing import collapse_pack
from onomast.packs.learning import learn_pack
from onomast.packs.store import save_pack
from onomast.reference.store import Pack

TEACHER = "tx_state_2017"
# Five surnames a group that an analyst would think of, written down before any was tried.
KNOWN = {
    "white": "OLSON MEYER SCHMIDT SNYDER SULLIVAN",
    "black": "WASHINGTON JEFFERSON BOOKER BANKS MOSLEY",
    "hispanic": "GARCIA RODRIGUEZ MARTINEZ HERNANDEZ LOPEZ",
    "asian": "NGUYEN KIM PATEL WANG CHEN",
}


def saved(pack: Pack, scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    save_pack(pack, folder)
    return folder


def halves(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows are already shuffled."""
    records = truth(name)
    return records.iloc[::2], records.iloc[1::2]


def measure(
    records: pd.DataFrame, method: str = "full", pack: Path | str = CENSUS, only: str | None = None
) -> dict[str, float]:
    p = onomast.impute(records[[only]] if only else records, method, pack=pack)[P].to_numpy()
    labels = records["race_ethnicity"]
    return {f.__name__: f(labels, p) for f in (log_loss, hand_till, share_error)}


def from_labels(scratch: Path) -> pd.DataFrame:
    learned = saved(learn_pack(truth(TEACHER), race_ethnicity="race_ethnicity"), scratch)
    rows = {
        (name, label): measure(truth(name), pack=pack)
        for name in TEN_SETS
        if name.startswith("tx_") and name != TEACHER
        for label, pack in {"learned": learned, "census": CENSUS}.items()
    }
    table = pd.DataFrame(rows).T.unstack()
    return pd.concat([table, table.mean().to_frame("mean").T])


def collapsed(scratch: Path) -> pd.DataFrame:
    roll, others = halves("nc_orange_2022")
    scored = onomast.impute(roll, pack=CENSUS)
    rows = {method: measure(others, method, only="last_name") for method in ("surname", "full")}
    for min_count in 11, 1:
        pack = saved(collapse_pack(scored, min_count=min_count), scratch)
        rows[f"collapsed, min count {min_count}"] = measure(others, pack=pack, only="last_name")
    return pd.DataFrame(rows).T


def without_labels(scratch: Path) -> pd.DataFrame:
    pairs = [(name, group) for group, names in KNOWN.items() for name in names.split()]
    known = pd.DataFrame(pairs, columns=["name", "group"])
    rows = {}
    for name in "nc_orange_2022", "nc_duplin_2021":
        roll, others = halves(name)
        rows[name, "places alone"] = measure(others, "geography")
        for label, names in {"EM": None, "EM, 20 known names": known}.items():
            pack = saved(learn_pack(roll, known_names=names), scratch)
            rows[name, label] = measure(others, pack=pack)
        rows[name, "census pack"] = measure(others)
    return pd.DataFrame(rows).T


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for trial in from_labels, collapsed, without_labels:
            print(f"\n{trial.__name__}\n{trial(Path(scratch)).round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
