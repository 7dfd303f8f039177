"""Race and ethnicity probabilities from names and places."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from onomast.core.errors import OnomastError

if TYPE_CHECKING:
    from onomast.api.fitting import fit
    from onomast.api.imputing import impute
    from onomast.api.running import run
    from onomast.publish.study import Study

__version__ = "0.2.0"
__all__ = ["OnomastError", "Study", "fit", "impute", "run"]

# Loaded on first use, so that the command starts quickly.
_HOMES = {
    "impute": "api.imputing",
    "run": "api.running",
    "fit": "api.fitting",
    "Study": "publish.study",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'onomast' has no attribute '{name}'")
    return getattr(import_module(f"onomast.{_HOMES[name]}"), name)
