"""The housing study at full size: each step's time and memory, and the planted mix of buyers.

PEERS=FOLDER python -m benchmarks.housing [PEOPLE]

Without PEERS, the comparison with surgeo is left out.
"""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from benchmarks.common import ONOMAST, peer_command, recombined, timed
from onomast.demos.country import GROUPS
from onomast.demos.housing import STEPS, check_scores, generate
from onomast.publish.study import Study
from onomast.reference.manifest import slugify


def main(n_people: int = 3_200_000) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out, timings = Path(scratch), {}
        generate(out, n_people)
        for step, command in STEPS.items():
            timings[step] = timing = timed([*ONOMAST, *shlex.split(command)], cwd=out)
            print(f"{step:10}{timing.seconds:7.1f} s{timing.peak_gb:6.2f} GB", flush=True)
        print(check_scores(Study(out / "validation")))

        shares = (
            Study(out).table("group_shares").drop_duplicates(["estimator", "rule", "group_name"])
        )
        planted = shares["group_name"].map(GROUPS["buyers"].rename(slugify))
        shares = shares.assign(
            miss=(100 * shares["share"] - planted).abs(),
            covered=planted.between(100 * shares["low"], 100 * shares["high"]),
        )
        by_estimator = shares.groupby(["estimator", "rule"])
        print(by_estimator.agg(worst_miss=("miss", "max"), covered=("covered", "sum")).round(2))

        if "PEERS" in os.environ:
            recombined(n_people).to_csv(out / "us.csv", index=False)
            peer = timed(peer_command("surgeo", out / "us.csv", out / "us_scored.parquet"))
            ratio = peer.seconds / timings["score"].seconds
            print(f"surgeo on as many US rows: {peer.seconds:.1f} s, {ratio:.1f} times as long")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
