"""Shows that long work is under way."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

SECONDS_BETWEEN = 2


@contextmanager
def progress(con: duckdb.DuckDBPyConnection, doing: str) -> Iterator[None]:
    """Print how far the connection's query has got, once the block has taken a while."""
    done, start = threading.Event(), time.monotonic()
    # A terminal rewrites one line. A log gets a line at ever longer intervals.
    end, growth = ("\r", 1.0) if sys.stderr.isatty() else ("\n", 1.5)

    def watch() -> None:
        pause = float(SECONDS_BETWEEN)
        while not done.wait(pause):
            percent = con.query_progress()
            share = f", {percent:.0f}% of this step" if percent > 0 else ""
            line = f"{doing}: {time.monotonic() - start:.0f} s{share}"
            print(line.ljust(40 * (end == "\r")), end=end, file=sys.stderr, flush=True)
            pause *= growth

    con.execute("set enable_progress_bar = true")
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
