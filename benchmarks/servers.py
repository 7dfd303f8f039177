"""Throwaway warehouses on loopback, for the benchmarks and the tests."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

LOOPBACK = "127.0.0.1"


@dataclass
class Server:
    """A dbt target, and a way to it that uses none of onomast's code."""

    target: dict[str, Any]

    @property
    def engine(self) -> str:
        return str(self.target["type"])

    def profile(self, folder: Path) -> list[str]:
        """Write a profiles.yml, and return the flags that choose it."""
        target = self.target | {"schema": "analytics", "threads": 2}
        profiles = {"mine": {"target": self.engine, "outputs": {self.engine: target}}}
        (folder / "profiles.yml").write_text(json.dumps(profiles))
        return ["--profiles-dir", str(folder), "--profile", "mine", "--target", self.engine]

    def sql(self, statement: str) -> pd.DataFrame:
        """Run a statement, and return any rows."""
        if self.engine == "spark":
            return _session().sql(statement).toArrow().to_pandas()
        with self.cursor() as cursor:
            cursor.execute(statement)
            columns = [name for name, *_ in cursor.description or []]
            return pd.DataFrame(cursor.fetchall() if columns else [], columns=columns)

    def load(self, table: str, parquet: Path) -> None:
        """Make or replace a table in the schema `raw`."""
        self.sql("create schema if not exists raw")
        self.sql(f"drop table if exists raw.{table}" + " cascade" * (self.engine == "postgres"))
        if self.engine == "spark":
            self.sql(f"create table raw.{table} as select * from parquet.`{parquet}`")
        elif self.engine == "duckdb":
            self.sql(f"create table raw.{table} as from '{parquet}'")
        else:
            rows, text = duckdb.read_parquet(str(parquet)), parquet.with_suffix(".csv")
            rows.to_csv(str(text))
            types = (str(kind).replace("DOUBLE", "float8") for kind in rows.types)
            columns = ", ".join(f'"{c}" {t}' for c, t in zip(rows.columns, types, strict=True))
            with self.cursor() as cursor, text.open("rb") as file:
                cursor.execute(f"create table raw.{table} ({columns})")
                cursor.copy_expert(f"copy raw.{table} from stdin csv header", file)
                cursor.execute(f"analyze raw.{table}")

    @contextmanager
    def cursor(self) -> Iterator[Any]:
        if self.engine == "duckdb":
            with duckdb.connect(self.target["path"]) as con:
                yield con
        else:
            import psycopg2

            login = {name: value for name, value in self.target.items() if name != "type"}
            with closing(psycopg2.connect(**login)) as connection:
                connection.autocommit = True
                yield connection.cursor()


def _session() -> Any:
    from pyspark.sql import SparkSession

    return SparkSession.builder.getOrCreate()


@contextmanager
def duckdb_file() -> Iterator[Server]:
    """A DuckDB file that stands as a warehouse."""
    with tempfile.TemporaryDirectory(prefix="onomast-duckdb-") as folder:
        yield Server({"type": "duckdb", "path": f"{folder}/warehouse.duckdb"})


@contextmanager
def postgres(**settings: str) -> Iterator[Server]:
    """A new cluster, from Debian's packages. Its C locale is the one that knows fewest letters."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda p: int(p.parent.name))
    user = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
    password = secrets.token_hex()
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    settings |= {"listen_addresses": LOOPBACK, "port": str(port), "unix_socket_directories": "''"}
    options = " ".join(f"-c {name}={value}" for name, value in settings.items())
    with tempfile.TemporaryDirectory(prefix="onomast-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def call(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(password)
        login = ("-U", "analyst", "--pwfile=password", "--auth=scram-sha-256")
        call("initdb", *login, "--encoding=UTF8", "--locale=C", "--no-sync")
        call("pg_ctl", "start", "--log=log", "-o", options)
        try:
            address = {"host": LOOPBACK, "port": port, "dbname": "postgres"}
            yield Server({"type": "postgres", "user": "analyst", "password": password, **address})
        finally:
            call("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def spark(executor_mb: int = 1536, **settings: str) -> Iterator[Server]:
    """Two executor processes of one core each. dbt finds their session in this process."""
    import pyspark
    from pyspark.sql import SparkSession

    os.environ.update(
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_SCALA_VERSION="2.13",
        SPARK_LOCAL_IP=LOOPBACK,
        SPARK_LOCAL_HOSTNAME=LOOPBACK,
    )
    with tempfile.TemporaryDirectory(prefix="onomast-spark-") as folder:
        os.environ["SPARK_WORKER_DIR"] = f"{folder}/workers"
        defaults: dict[str, Any] = {
            "spark.master": f"local-cluster[2,1,{executor_mb}]",
            "spark.executor.memory": f"{executor_mb}m",
            "spark.driver.memory": "3g",
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            "spark.locality.wait": "0",
            "spark.local.dir": folder,
            "spark.sql.catalogImplementation": "in-memory",
            "spark.sql.warehouse.dir": f"{folder}/tables",
            "spark.sql.shuffle.partitions": "2",
        }
        session = SparkSession.builder.config(map=defaults | settings).getOrCreate()
        try:
            yield Server({"type": "spark", "method": "session", "host": LOOPBACK})
        finally:
            session.stop()


SERVERS = {"duckdb": duckdb_file, "postgres": postgres, "spark": spark}
