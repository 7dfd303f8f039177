import pytest

from onomast.cli import main


@pytest.fixture
def impute(tmp_path, capsys):
    """Runs the command on a file or on bytes. Gives the output's path, or the error message."""

    def run(source, *flags, name="in.csv", out="out.csv"):
        if isinstance(source, str | bytes):
            data, source = source, tmp_path / name
            source.write_bytes(data.encode() if isinstance(data, str) else data)
        status = main(["impute", str(source), "-o", str(tmp_path / out), *flags])
        run.said, error = capsys.readouterr()
        return error if status else tmp_path / out

    return run
