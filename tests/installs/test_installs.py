"""Each way to install, used from another folder, with no network and the package read-only.

Installing needs a package index. Linux's `unshare` then takes away the network, and with it
root's leave to write anywhere.
"""

import subprocess
import sys
import venv

import pandas as pd

from tests.repository import ROOT, git_url

ISOLATED = ["unshare", "--user", "--net"]


def wheel(folder):
    """It is made from the source distribution, and so tries that as well."""
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", folder, ROOT], check=True
    )
    return next(folder.glob("*.whl"))


def contents(package):
    files = (path for path in package.rglob("*") if path.is_file())
    return {path.relative_to(package): path.read_bytes() for path in files}


def test_an_install_imputes_and_runs_a_study(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    environment, home = tmp_path / "environment", tmp_path / "home"
    venv.create(environment)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    install = [*pip, "install", "-q", "--no-compile"]
    subprocess.run([*install, wheel(tmp_path / "wheel")], check=True)
    (package,) = environment.glob("lib/*/site-packages/onomast")
    # An install from git has the very same files, so what follows holds for both.
    from_git = ["--no-deps", "--target", tmp_path / "from_git", f"git+{git_url(tmp_path / 'git')}"]
    subprocess.run([*install, *from_git], check=True)
    assert contents(tmp_path / "from_git/onomast") == contents(package)
    subprocess.run(["chmod", "-R", "a-w", package], check=True)
    assert subprocess.run([*ISOLATED, "test", "!", "-w", package]).returncode == 0
    home.mkdir()

    def onomast(*arguments, status=0):
        command = [*ISOLATED, environment / "bin/onomast", *arguments]
        variables = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
        done = subprocess.run(command, cwd=home, env=variables, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr

    (home / "in.csv").write_text("first_name,last_name,zip\nMarisol,Rivera,19133\n")
    onomast("impute", "in.csv", "-o", "out.csv")
    assert pd.read_csv(home / "out.csv")["p_hispanic"].item() > 0.9
    onomast("pack", "show", "nz")

    (home / "profiles.yml").write_text("mine: {target: t, outputs: {t: {type: postgres}}}")
    warehouse = ["--profile", "mine", "--relation", "raw.people"]
    assert "dbt-postgres is not installed" in onomast("run", *warehouse, "--out", "no", status=1)
    onomast("demo", "--out", "study")
    assert (home / "study/report.html").is_file()
