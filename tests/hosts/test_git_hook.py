import os
import subprocess
import sys

import pytest
from support import REPOSITORY, git, page

from vaultkit import ops

PAGE = "wiki/concepts/cache.md"


@pytest.fixture
def vault(vault):
    """A vault that already has an error."""
    vault.apply(page("concepts/cache"))
    append(vault, "An old link to [[gone]].")
    ops.commit(vault=vault.root)
    return vault


def append(vault, line):
    vault.write(PAGE, f"{vault.read(PAGE)}\n{line}\n")


def commits(vault, *options):
    before = vault.git("rev-parse", "HEAD")
    vault.git("commit", "-m", "By hand", *options, check=False)
    return vault.git("rev-parse", "HEAD") != before


def staged(vault):
    return [
        (finding.check, finding.page)
        for finding in ops.lint(staged=True, vault=vault.root).issues
        if finding.severity == "error"
    ]


def test_only_what_is_staged_and_new_counts(vault):
    append(vault, "Fine.")
    vault.git("add", PAGE)
    clean = vault.read(PAGE)
    append(vault, "[[nowhere]]")
    assert staged(vault) == []

    vault.git("add", PAGE)
    vault.write(PAGE, clean)
    assert staged(vault) == [("BROKEN-LINK", "wiki/concepts/cache")]


def test_old_errors_do_not_become_new_by_a_rename(vault):
    vault.git("mv", PAGE, "wiki/concepts/store.md")
    vault.write("wiki/index.md", vault.read("wiki/index.md").replace("/cache]]", "/store]]"))
    vault.git("add", ".")
    assert staged(vault) == []


def test_a_secret_and_a_changed_raw_file_are_errors(vault):
    vault.ingest("Note", "Some words.")
    vault.write("raw/note.md", "Other words.")
    append(vault, "ghp_" + "a1B2" * 9)
    vault.git("add", ".")
    assert staged(vault) == [("STALE-SOURCE", "raw/note"), ("SECRET", "wiki/concepts/cache")]


def test_the_hook_stops_a_person_and_not_vaultkit(vault):
    assert vault.run("setup", "git").returncode == 0
    append(vault, "Fine.")
    assert commits(vault, "--all")
    append(vault, "[[nowhere]]")
    assert not commits(vault, "--all")
    assert ops.commit(vault=vault.root).commit


def test_a_hook_that_is_there_keeps_running_and_is_restored(vault):
    hook = vault.write(".git/hooks/pre-commit", "#!/bin/sh\ntouch ../ran\nexit 0\n")
    vault.run("setup", "git")
    assert vault.json("setup", "git") == {"changes": []}
    append(vault, "Fine.")
    assert commits(vault, "--all") and (vault.root / "../ran").exists()
    vault.run("setup", "git", "--remove")
    assert hook.read_bytes() == b"#!/bin/sh\ntouch ../ran\nexit 0\n"


@pytest.mark.installs
def test_the_pre_commit_program_installs_and_runs_our_hook_from_this_repository(vault, tmp_path):
    revision = git(REPOSITORY, "rev-parse", "HEAD")
    vault.write(
        ".pre-commit-config.yaml",
        f"repos:\n- repo: {REPOSITORY.as_posix()}\n  rev: {revision}\n  hooks:\n  - id: vaultkit\n",
    )
    vault.git("add", ".")

    def pre_commit():
        env = {**os.environ, "PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
        return subprocess.run(
            [sys.executable, "-m", "pre_commit", "run"], cwd=vault.root, env=env, capture_output=True, text=True
        )

    assert (done := pre_commit()).returncode == 0, done.stdout
    append(vault, "[[nowhere]]")
    vault.git("add", ".")
    assert (done := pre_commit()).returncode == 1 and "the link to `nowhere` leads nowhere" in done.stdout
