"""Throwaway warehouses on loopback, for the benchmarks and the tests. Each gives a dbt target."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Target = dict[str, Any]
LOOPBACK = "127.0.0.1"


@contextmanager
def postgres(**settings: str) -> Iterator[Target]:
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
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(password)
        login = ("-U", "analyst", "--pwfile=password", "--auth=scram-sha-256")
        call("initdb", *login, "--encoding=UTF8", "--locale=C", "--no-sync")
        call("pg_ctl", "start", "--log=log", "-o", options)
        try:
            yield {
                **{"type": "postgres", "host": LOOPBACK, "port": port, "dbname": "postgres"},
                **{"user": "analyst", "password": password, "schema": "analytics", "threads": 2},
            }
        finally:
            call("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def spark(executor_mb: int = 1536, **settings: str) -> Iterator[Target]:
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
        defaults = {
            "spark.master": f"local-cluster[2,1,{executor_mb}]",
            "spark.executor.memory": f"{executor_mb}m",
            "spark.driver.memory": "3g",
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            "spark.local.dir": folder,
            "spark.sql.catalogImplementation": "in-memory",
            "spark.sql.warehouse.dir": f"{folder}/tables",
            "spark.sql.shuffle.partitions": "2",
        }
        session = SparkSession.builder.config(map=defaults | settings).getOrCreate()
        try:
            yield {
                **{"type": "spark", "method": "session", "host": LOOPBACK},
                **{"schema": "analytics", "threads": 2},
            }
        finally:
            session.stop()
