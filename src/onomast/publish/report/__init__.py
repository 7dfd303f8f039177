"""What a study shows to others: report.html, and its aggregate tables as CSV files."""

import json
from pathlib import Path

from onomast.publish.reading import read_tables
from onomast.publish.report.disclosure import publishable
from onomast.publish.report.export import write_csv
from onomast.publish.report.page import render_page

PUBLIC = [
    "verdicts",
    "match_rates",
    "method_scores",
    "calibration",
    "classification",
    "confusion",
    "pairwise_auc",
    "roc_curves",
    "split_shares",
    "group_shares",
    "disparities",
    "disparity_estimators",
    "sensitivity",
    "provenance",
]
CONTEXT = ["study_settings", "study_methods", "ref_groups", "audit_records", "audit_coverage"]
OUTPUTS = ["report.html", *(f"{name}.csv" for name in PUBLIC)]


def write_report(database: Path, out_dir: Path) -> list[Path]:
    """Write OUTPUTS in `out_dir`, with small cells suppressed."""
    tables = read_tables(database, PUBLIC + CONTEXT)
    settings = json.loads(tables["study_settings"]["settings"].iloc[0])
    public = publishable(tables, float(settings["min_cell"]), settings["manifest"].get("ethnicity"))
    out_dir.mkdir(parents=True, exist_ok=True)
    for name in PUBLIC:
        write_csv(public[name], out_dir / f"{name}.csv")
    datasets = tables["audit_records"].merge(tables["study_methods"], on="dataset")
    datasets["labels_needed"] = tables["verdicts"]["labels_needed"].max()
    page = render_page(public, datasets, tables["ref_groups"], settings)
    (out_dir / "report.html").write_text(page, encoding="utf-8")
    return [out_dir / name for name in OUTPUTS]
