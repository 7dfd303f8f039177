"""Check a finished study: its invariants, its match rates and its coverage by ground truth."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onomast.checks.outcome import Checks


def check_study(database: Path, out_dir: Path, **thresholds: float) -> "Checks":
    """Write Data Docs and JUnit XML in `out_dir`/checks. Thresholds default to the study's own."""
    # The command line imports this package for its options, and these take two seconds.
    with warnings.catch_warnings(action="ignore"):  # from any PySpark that happens to be installed
        from onomast.checks.expectations import validate
    from onomast.checks.outcome import Checks
    from onomast.checks.rules import AUDITS, study_rules
    from onomast.results import read_tables

    tables = read_tables(database, AUDITS)
    rules = study_rules(tables, tables["audit_thresholds"].iloc[0].to_dict() | thresholds)
    skipped = [rule for rule in rules if rule.values.empty]
    checked = [rule for rule in rules if not rule.values.empty]
    failed, page = validate(checked, notes=[rule.skip_note() for rule in skipped])
    checks = Checks([rule for rule in checked if rule not in failed], failed, skipped)
    folder = out_dir / "checks"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "index.html").write_text(page, encoding="utf-8")
    (folder / "junit.xml").write_bytes(checks.junit())
    return checks
