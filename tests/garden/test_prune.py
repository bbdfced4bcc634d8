import datetime
import json
from pathlib import Path

import pytest
from support import git, run

from vaultkit import ops
from vaultkit.errors import UsageError


def ago(days):
    return datetime.date.today() - datetime.timedelta(days)


def aged(vault, name, days, fields="", body=""):
    head = f"kind: concept\ntitle: {name}\nsummary: About {name}\nupdatedAt: {ago(days)}\n{fields}"
    vault.write(f"wiki/concepts/{name}.md", f"---\n{head.strip()}\n---\n\n{body}\n")
    ops.commit(vault=vault.root)


def proposed(vault, **options):
    return [each.page.rpartition("/")[2] for each in ops.prune(vault=vault.root, **options).proposed]


def test_a_pages_own_half_life_goes_before_days(vault):
    aged(vault, "old", 200)
    aged(vault, "recent", 100)
    aged(vault, "fleeting", 10, "halfLifeDays: 7")
    aged(vault, "lasting", 300, "halfLifeDays: 3650")
    before = vault.files()

    assert proposed(vault) == ["old", "fleeting"]
    assert proposed(vault, days=30) == ["old", "recent", "fleeting"]
    assert proposed(vault, days=200) == ["fleeting"]
    assert vault.files() == before
    with pytest.raises(UsageError, match="not -1"):
        proposed(vault, days=-1)


def test_what_two_pages_link_to_stays_and_so_does_a_cited_source(vault):
    vault.write("wiki/sources/cited.md", f"---\nkind: source\naddedAt: {ago(400)}\n---\n")
    vault.write("wiki/sources/unused.md", f"---\nkind: source\naddedAt: {ago(400)}\n---\n")
    aged(vault, "hub", 400)
    aged(vault, "one", 1, body="[[hub]] [[cited]]")
    aged(vault, "two", 1, body="[[hub]]")
    assert proposed(vault) == ["unused"]


def test_a_page_without_a_date_is_as_old_as_its_last_commit(vault, monkeypatch):
    vault.write("wiki/concepts/undated.md", "# Undated\n")
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{ago(400)}T12:00:00")
    vault.git("add", ".")
    vault.git("commit", "-m", "Add a note")
    vault.write("wiki/concepts/uncommitted.md", "# New\n")
    assert proposed(vault) == ["undated"]


def test_retiring_breaks_no_link_and_can_be_undone(vault):
    aged(vault, "old", 200)
    aged(vault, "live", 1, body="See [[wiki/concepts/old]].")
    before = vault.read("wiki/concepts/old.md")

    done = json.loads(run("garden", "prune", "--apply", "--json", "--vault", vault.root).stdout)

    assert (
        vault.read("wiki/concepts/old.md").replace("status: retired\n", "", 1)
        == before
        != vault.read("wiki/concepts/old.md")
    )
    assert (vault.errors(), proposed(vault)) == ([], [])
    assert "Retire 1 page [auto]" in vault.read("wiki/log.md")
    assert ops.prune(apply=True, vault=vault.root).op is None
    ops.undo([done["op"]], vault=vault.root)
    assert vault.read("wiki/concepts/old.md") == before


@pytest.fixture
def change(monkeypatch):
    """Commit to the project's own repository, some days ago."""
    git(".", "init", "-b", "main")

    def commit(path, days):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(str(days))
        git(".", "add", ".")
        with monkeypatch.context() as patch:
            patch.setenv("GIT_COMMITTER_DATE", f"{ago(days)}T12:00:00")
            git(".", "commit", "-m", "Change it")

    return commit


def test_pages_whose_code_changed_since_are_stale_in_prune_and_lint(vault, change):
    change("src/auth.py", 30)
    change("src/cache/store.py", 5)
    paths = {"file": "src/cache/store.py", "folder": "./src/cache/", "glob": "src/**/st*.py", "calm": "src/auth.py"}
    for name, path in {**paths, "outside": "../src"}.items():
        aged(vault, name, 10, f'relatedPaths: ["{path}"]')
    aged(vault, "rewritten", 2, "relatedPaths: src/cache")

    stale = {each.page: each.files for each in ops.prune(vault=vault.root).stale}

    assert stale == {f"wiki/concepts/{name}": ["src/cache/store.py"] for name in ("file", "folder", "glob")}
    assert {(each.page, each.severity) for each in vault.lint("STALE-SOURCE")} == {(name, "warn") for name in stale}
    aged(vault, "file", 0, "relatedPaths: [src/cache/store.py]")
    assert len(vault.lint("STALE-SOURCE")) == 2


def test_an_old_branch_counts_from_its_merge(vault, change):
    change("README.md", 40)
    git(".", "checkout", "-b", "feature")
    change("src/auth.py", 30)
    git(".", "checkout", "main")
    aged(vault, "auth", 10, "relatedPaths: [src/auth.py]")
    git(".", "merge", "--no-ff", "-m", "Merge", "feature")
    assert [each.files for each in ops.prune(vault=vault.root).stale] == [["src/auth.py"]]


def test_outside_a_repository_nothing_is_stale(vault):
    aged(vault, "auth", 10, "relatedPaths: [src/auth.py]")
    assert vault.lint("STALE-SOURCE") == []
