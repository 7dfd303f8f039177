import pandas as pd
import pytest

from onomast import OnomastError
from onomast.cli import main
from onomast.demos import write_records


def test_the_court_demo_finds_the_planted_gap_and_passes_its_checks(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path)]) == 0
    assert str(tmp_path / "report.html") in capsys.readouterr().out
    assert "Generated records" in (tmp_path / "report.html").read_text(encoding="utf-8")
    found = pd.read_csv(tmp_path / "disparities.csv").query("level == 'yes' and is_recommended")
    black = found.set_index("group_name").loc["black"]
    assert 0 < black["gap_low"] < 0.45 - 0.30 < black["gap_high"]
    verdicts = pd.read_csv(tmp_path / "verdicts.csv")["verdict"]
    assert set(verdicts) == {"publish", "caution", "withhold"}
    assert main(["check", str(tmp_path)]) == 0


def test_a_demo_never_writes_over_another_file(tmp_path):
    tables = {"small": pd.DataFrame({"a": [1]})}
    (path,) = write_records(tmp_path, tables)
    assert write_records(tmp_path, tables) == [path]
    path.write_text("mine")
    with pytest.raises(OnomastError, match="not this demo's file"):
        write_records(tmp_path, tables)
    assert path.read_text() == "mine"
