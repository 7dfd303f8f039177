"""A whole study: every method scored and judged, with estimates, checks and a report."""

from onomast.study.results import Study
from onomast.study.running import run

__all__ = ["Study", "run"]
