"""fBISG and a saturated BIRDiE fit, beside surgeo's scoring of as many records."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import onomast
from benchmarks.common import ONOMAST, P, peer_command, recombined, timed
from onomast.stats.birdie import birdie


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    records, rng = recombined(parser.parse_args().rows), np.random.default_rng(1)
    p = onomast.impute(records, method="bisg")[P].to_numpy()
    groups = (p.cumsum(axis=1) > rng.random((len(p), 1))).argmax(axis=1)
    y = rng.random(len(p)) < np.array([0.2, 0.45, 0.35, 0.15, 0.4, 0.3])[groups]

    start = time.perf_counter()
    fit = birdie(p, y.astype(np.int64), pd.factorize(records.zip)[0], np.ones(len(p)))
    seconds = {"saturated BIRDiE fit": time.perf_counter() - start}
    assert fit.is_converged
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.parquet"), Path(folder, "out.parquet")
        records.to_parquet(source)
        command = [*ONOMAST, "impute", source, "-o", output, "--method", "fbisg"]
        seconds["impute --method fbisg"] = timed(command).seconds
        if "PEERS" in os.environ:
            output.unlink()
            seconds["surgeo"] = timed(peer_command("surgeo", source, output)).seconds
    for name, value in seconds.items():
        print(f"{name}: {value:.2f} s")


if __name__ == "__main__":
    main()
