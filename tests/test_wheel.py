import subprocess
import sys
import zipfile

from support import REPOSITORY, run


def test_the_wheel_holds_all_that_it_needs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path / "dist"]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    (wheel,) = (tmp_path / "dist").glob("vaultkit_wiki-*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    (tmp_path / "site/vaultkit/data/vault-template/wiki/log.md").write_text("# Log from the wheel\n")

    def installed(*arguments):
        done = run(*arguments, env={"PYTHONPATH": str(tmp_path / "site")})
        assert done.returncode == 0, done.stderr
        return done.stdout

    installed("init", "--yes")
    installed("ingest", "--text", "The queue was dropped in March.", "--title", "Queue")
    assert "dropped in March" in installed("query", "when was the queue dropped?")
    assert "0 errors" in installed("lint")
    assert installed("show", "log").startswith("# Log from the wheel")
    vault = tmp_path / installed("path").strip()
    assert all((vault / name).is_file() for name in (".obsidian/graph.json", ".gitignore", "views/Sources.base"))
