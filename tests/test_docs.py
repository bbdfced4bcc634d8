import runpy
import subprocess
import sys

from support import REPOSITORY


def test_the_command_reference_is_current():
    written = runpy.run_path(str(REPOSITORY / "docs/reference.py"))["reference"]()
    assert (REPOSITORY / "docs/commands.md").read_text(encoding="utf-8") == written, "run `make docs`"


def test_the_readme_lists_every_doc():
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    assert [doc.name for doc in (REPOSITORY / "docs").glob("*.md") if f"(docs/{doc.name})" not in readme] == []


def test_the_demo_runs_and_leaves_the_home_alone(home):
    done = subprocess.run([sys.executable, REPOSITORY / "examples/demo.py"], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    assert 'The source says: "In production the hit rate was 71%, well below the replay."' in done.stdout
    assert "ingest: Field report" in done.stdout
    assert list(home.iterdir()) == []
