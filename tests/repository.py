"""The checkout as a git repository of its own, as users install it."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def git_url(folder):
    """Commits what the checkout holds now, whether or not that is committed there."""
    git = ["git", f"--git-dir={folder}", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", "init", "--quiet", "--bare", "-b", "main", folder], check=True)
    subprocess.run([*git, "-c", "core.compression=0", "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, *author, "commit", "--quiet", "--no-gpg-sign", "-m", "test"], check=True)
    return Path(folder).as_uri()
