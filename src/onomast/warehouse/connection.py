"""dbt in this process, so that its connections can also carry rows in and out."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.factory import FACTORY
from dbt.cli.resolvers import default_profiles_dir
from dbt_common.exceptions import DbtRuntimeError

from onomast.backends.dbt_runner import invoke
from onomast.core.errors import OnomastError
from onomast.core.project import PROJECT
from onomast.core.settings import Settings
from onomast.warehouse.postgres import PostgresTransfer
from onomast.warehouse.spark import SparkTransfer
from onomast.warehouse.transfer import Transfer

TRANSFERS: dict[str, type[Transfer]] = {"postgres": PostgresTransfer, "spark": SparkTransfer}


class Connection:
    """A warehouse that has answered. `schema` is where its results are."""

    def __init__(self, settings: Settings, workdir: Path) -> None:
        profiles = settings.profiles_dir or os.environ.get("DBT_PROFILES_DIR")
        self._workdir = workdir
        self._flags = [
            *("--log-path", str(workdir / "logs")),
            *("--profiles-dir", str(profiles or default_profiles_dir())),
            *("--profile", str(settings.profile)),
            *(("--target", settings.target) if settings.target else ()),
        ]
        self.invoke(["debug", "--connection", "--project-dir", str(PROJECT)])
        self.schema = settings.schema or f"{self.adapter.config.credentials.schema}_onomast"

    @property
    def adapter(self) -> Any:
        """Each command makes a new one."""
        (adapter,) = FACTORY.adapters.values()
        return adapter

    @property
    def transfer(self) -> Transfer:
        """Moves rows on this thread's connection."""
        return TRANSFERS.get(self.adapter.type(), Transfer)(self.adapter, self._workdir)

    @contextmanager
    def between_commands(self, cure: str = "") -> Iterator[Transfer]:
        """A transfer outside dbt's own threads. A database's error ends with the `cure`."""
        try:
            with self.adapter.connection_named("onomast"):
                yield self.transfer
        except DbtRuntimeError as error:
            raise OnomastError(f"{cure}\n{error}".strip()) from None

    def invoke(
        self,
        arguments: Sequence[str],
        manifest: Any = None,
        listeners: Sequence[Callable[[Any], None]] = (),
    ) -> Any:
        """Run a dbt command, and return its result. `listeners` hear each of its events."""
        return invoke([*arguments, *self._flags], manifest, listeners)


@contextmanager
def connect(settings: Settings, workdir: Path) -> Iterator[Connection]:
    """Open the warehouse. Rows on their way pass through the private folder `workdir`."""
    try:
        yield Connection(settings, workdir)
    finally:
        # dbt would keep a DuckDB file locked until this process ends.
        DuckDBConnectionManager.close_all_connections()
