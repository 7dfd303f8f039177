"""Race and ethnicity probabilities from names and places."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from onomast.errors import OnomastError

if TYPE_CHECKING:
    from onomast.imputing import impute
    from onomast.learning.fitting import fit
    from onomast.study import Study, run

__version__ = "0.2.0"
__all__ = ["OnomastError", "Study", "fit", "impute", "run"]

# Loaded on first use, so that the command starts quickly.
_HOMES = {"impute": "imputing", "run": "study", "Study": "study", "fit": "learning.fitting"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'onomast' has no attribute '{name}'")
    return getattr(import_module(f"onomast.{_HOMES[name]}"), name)
