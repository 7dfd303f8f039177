"""`run` in a warehouse: build in a work schema, then publish the results all at once."""

import json
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from onomast.api.relation import column_vars, relation_parts
from onomast.backends.cache import fingerprint
from onomast.backends.dbt_runner import vars_flag
from onomast.core.errors import OnomastError
from onomast.core.progress import progress
from onomast.core.project import DATABASE, PROJECT
from onomast.core.settings import Settings
from onomast.core.workspace import workspace
from onomast.publish.copying import PRIVATE, VIEWS
from onomast.reference.manifest import BUILT_IN, PackName
from onomast.reference.store import load_pack, write_seeds
from onomast.warehouse.connection import Connection, connect
from onomast.warehouse.copies import copy_tables
from onomast.warehouse.hosting import Host

REFERENCE = ("resource_type:seed", "path:models/reference")
FINGERPRINT = "onomast_fingerprint"

log = logging.getLogger("onomast")


@contextmanager
def warehouse_study(
    settings: Settings,
    variables: Mapping[str, Any],
    facts: Mapping[str, Any],
    scratch: Path,
    staged: Path,
) -> Iterator[Path]:
    """Yield a database in `staged` of the study's aggregates. Publish it if all goes well."""
    parts = relation_parts(settings.relation or "")
    *_, home, dataset = names = [part.strip('"`') for part in parts]
    with connect(settings, scratch) as connection, connection.transfer.lock(connection.schema):
        schema, work = connection.schema, f"{connection.schema}_work"
        if home.lower() in (schema.lower(), work.lower()):
            raise OnomastError(f"The records are in {home}, which a run writes. Set --schema.")
        quote = connection.adapter.quote
        relation = ".".join(p if p == n else quote(n) for p, n in zip(parts, names, strict=True))
        with connection.between_commands(f"{relation} cannot be read. Check its name.") as transfer:
            headers = transfer.headers(relation)
        ours = {
            **{
                "relation": relation,
                "dataset_name": dataset,
                "schema": work,
                "python_models": True,
            },
            "pack": settings.pack if settings.pack in BUILT_IN else "own",
            "hosted": connection.adapter.type() != "duckdb",
        }
        build = _Build(connection, {**variables, **ours}, settings.pack, scratch)
        build.refuse_to_overwrite(schema)
        build.reference(settings.full_refresh)
        inspect = partial(build.rows, relation=relation)
        roles, columns, notes = column_vars(headers, dataset, settings, inspect)
        own = {"relation": relation, **roles, "notes": notes or None}
        provenance = {"": {**facts, "schema": schema}, dataset: own}
        build.variables |= {**roles, **columns, "provenance": provenance}
        build.models(settings.full_refresh)
        copy_tables(connection, work, build.results, staged / DATABASE)
        yield staged / DATABASE
        build.publish(schema)
    log.info(f"The results are in the schema {schema}, and those for each record are only there.")


class _Build:
    """The project, parsed once, in a copy that has the pack's seeds."""

    def __init__(
        self, connection: Connection, variables: dict[str, Any], pack: PackName, scratch: Path
    ) -> None:
        self._connection, self.variables, self._pack = connection, variables, pack
        self._work, self._scratch, project = variables["schema"], scratch, scratch / "project"
        for source in ["macros", "models", "python_models", "seeds"]:
            shutil.copytree(PROJECT / source, project / source)
        shutil.copyfile(PROJECT / "dbt_project.yml", project / "dbt_project.yml")
        # A copy of a read-only installation is read-only too.
        for folder in project.glob("**/"):
            folder.chmod(0o700)
        if pack not in BUILT_IN:
            shutil.rmtree(project / "seeds" / "us")
            write_seeds(load_pack(pack), project / "seeds" / "us", variables["pack"])
        self._flags = ["--project-dir", str(project), "--target-path", str(scratch / "target")]
        self._manifest = connection.invoke(["parse", *vars_flag(variables), *self._flags])
        self._models = {
            node.name: node
            for node in self._manifest.nodes.values()
            if node.resource_type == "model"
        }
        self.results = [name for name in self._models if not PRIVATE.match(name)]

    def refuse_to_overwrite(self, schema: str) -> None:
        """A table that bears a model's name is the user's, unless a study is beside it."""
        for name, mark in {schema: "study_settings", self._work: FINGERPRINT}.items():
            present = self._relations(name)
            if mark not in present and (theirs := present.keys() & self._models.keys()):
                raise OnomastError(
                    f"{name}.{min(theirs)} is not part of a study, and would be replaced. "
                    "Choose another --schema."
                )

    def reference(self, full_refresh: bool) -> None:
        """Seed the pack and make its tables, unless the last run made the same ones."""
        wanted = fingerprint(self._pack)
        if not full_refresh and FINGERPRINT in self._relations(self._work):
            with self._connection.between_commands() as transfer:
                query = f"select * from {transfer.adapter.quote(self._work)}.{FINGERPRINT}"
                if transfer.execute(query).fetchall() == [(wanted,)]:
                    return
        self._operation("set_fingerprint", fingerprint="")
        self._invoke("build", "--select", *REFERENCE, "--exclude-resource-types", "test unit_test")
        self._operation("set_fingerprint", fingerprint=wanted)

    def models(self, full_refresh: bool) -> None:
        arguments = ["run", "--exclude", *REFERENCE, *["--full-refresh"] * full_refresh]
        with workspace() as (con, _), progress(con, "Building"):
            host = Host(self._connection, self._manifest, con, self._scratch)
            try:
                self._invoke(*arguments, listeners=[host] * self.variables["hosted"])
            except OnomastError as error:
                raise host.error or error from None

    def publish(self, schema: str) -> None:
        views = {name: self._models[name].compiled_code for name in VIEWS}
        tables = [name for name in self.results if name not in views]
        present = self._relations(schema)
        self._operation("publish", schema=schema, tables=tables, views=views, present=present)

    def rows(self, macro: str, **arguments: Any) -> list[list[Any]]:
        """The rows that a macro logs."""
        events: list[Any] = []
        self._invoke(
            "run-operation", macro, "--args", json.dumps(arguments), listeners=[events.append]
        )
        return list(json.loads([e.info.msg for e in events if e.info.name == "JinjaLogInfo"][-1]))

    def _relations(self, schema: str) -> dict[str, str]:
        """Name -> table or view."""
        with self._connection.between_commands() as transfer:
            database = transfer.adapter.config.credentials.database
            home = transfer.adapter.Relation.create(database, schema)
            found = transfer.adapter.list_relations_without_caching(home)
        return {relation.identifier: str(relation.type) for relation in found}

    def _operation(self, macro: str, **arguments: Any) -> None:
        self._invoke("run-operation", macro, "--args", json.dumps(arguments))

    def _invoke(self, *arguments: str, listeners: Any = ()) -> None:
        flags = [*vars_flag(self.variables), *self._flags]
        self._connection.invoke([*arguments, *flags], self._manifest, listeners)
