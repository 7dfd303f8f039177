import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared():
    """The folder of goldens, cases and real records that lies beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data folder ../shared is absent")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _cache():
    """Tests keep their reference databases with the checkout, and out of the user's own cache."""
    os.environ.setdefault("ONOMAST_CACHE", str(ROOT / ".onomast_cache"))
