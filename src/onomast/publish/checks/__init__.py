"""Check a finished study: its invariants, its match rates and its coverage by ground truth."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from onomast.core.errors import OnomastError

if TYPE_CHECKING:
    from onomast.publish.checks.outcome import Checks

# Great Expectations imports any PySpark that is installed, though the checks do not use it.
warnings.filterwarnings("ignore", "PySpark", FutureWarning)
# Both files that we write have this near the top.
SIGNATURE = b"onomast checks"


def check_study(database: Path, out_dir: Path, **thresholds: float) -> "Checks":
    """Write Data Docs and JUnit XML in `out_dir`/checks. Thresholds default to the study's own."""
    # The command line imports this package for its options, and these take two seconds.
    from onomast.publish.checks.expectations import validate
    from onomast.publish.checks.outcome import Checks
    from onomast.publish.checks.rules import AUDITS, study_rules
    from onomast.publish.reading import read_tables

    tables = read_tables(database, AUDITS)
    own = {str(name): value for name, value in tables["audit_thresholds"].iloc[0].items()}
    rules = study_rules(tables, own | thresholds)
    skipped = [rule for rule in rules if rule.values.empty]
    checked = [rule for rule in rules if not rule.values.empty]
    failed, page = validate(checked, notes=[rule.skip_note() for rule in skipped])
    checks = Checks([rule for rule in checked if rule not in failed], failed, skipped)
    folder = out_dir / "checks"
    files = {"index.html": page.encode(), "junit.xml": checks.junit()}
    for path in map(folder.joinpath, files):
        if path.exists() and SIGNATURE not in path.read_bytes()[:500]:
            raise OnomastError(f"{path} was not written by onomast. Move it, or choose an --out.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return checks
