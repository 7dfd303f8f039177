"""Rebuild the generated records that plain `dbt build` studies."""

import pandas as pd

from onomast.core.project import PROJECT
from onomast.demos.courts import court_files

files = court_files({"small": 2400, "criminal": 300, "evictions": 600})
records = pd.concat(table.assign(dataset=name) for name, table in files.items())
records.to_csv(PROJECT / "seeds/demo/onomast_demo_records.csv", index=False, lineterminator="\n")
