"""The `onomast` command. Each subcommand is a module, loaded only when it is asked for."""

import atexit
import gc
import logging
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from onomast import __version__
from onomast.cli.options import Parser
from onomast.core.errors import OnomastError

COMMANDS = {
    "impute": "add a probability for each group to every row of a file",
    "run": "score, validate and estimate, and write a study folder with a report",
    "check": "check a study, and exit non-zero if it fails",
    "fit": "fit a model to labelled records, for --model",
    "pack": "build, learn, fetch, collapse or show a pack of reference tables",
    "demo": "run a study on generated records",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    # Searching the objects of imported modules, now and at exit, is a tenth of a small job.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    argv = sys.argv[1:] if argv is None else argv
    parser = Parser(
        prog="onomast", description="Race and ethnicity probabilities from names and places."
    )
    parser.add_argument("--version", action="version", version=f"onomast {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:
            command = import_module(f"onomast.cli.{name}")
            command.add_arguments(subparser)
    args = parser.parse_args(argv)
    # Being told to stop unwinds as Ctrl-C does, so that temporary files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    log, printer = logging.getLogger("onomast"), logging.StreamHandler(sys.stdout)
    log.setLevel(logging.INFO)
    log.addHandler(printer)
    try:
        return int(command.main(args))
    except (OnomastError, OSError) as error:
        print(f"onomast: {error}", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, RuntimeError) as error:
        # DuckDB turns an interrupt into a RuntimeError.
        if isinstance(error, RuntimeError) and str(error) != "Query interrupted":
            raise
        print("onomast: interrupted.", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(printer)
