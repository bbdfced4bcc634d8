"""The merge driver, under real `git pull`."""

import pytest
from support import Vault, git, page

from vaultkit import ops

CACHE = "wiki/concepts/cache.md"


@pytest.fixture
def there(tmp_path):
    there = Vault(tmp_path.resolve() / "there").init()
    there.apply(page("concepts/cache"))
    there.write(CACHE, there.read(CACHE) + "\nIt holds ten items.\n")
    ops.commit(vault=there.root)
    return there


@pytest.fixture
def here(there, tmp_path):
    git(tmp_path, "clone", there.root, "it's here")
    here = Vault(tmp_path.resolve() / "it's here")
    assert here.run("setup", "git").returncode == 0
    return here


def diverge(here, there, titles=("One", "Two")):
    for vault, title, word in zip((here, there), titles, ("fast", "small"), strict=True):
        claims = [{"text": f"It is {word}.", "quote": f"found it {word}"}]
        vault.ingest(title, f"We found it {word}.", {"page": "concepts/cache", "claims": claims})


def unmerged(vault):
    return vault.git("diff", "--name-only", "--diff-filter=U").splitlines()


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_pull_merges_two_ingests(here, there, how):
    diverge(here, there)
    here.git("pull", how)
    assert all(claim in here.read(CACHE) for claim in ("It is fast.", "It is small."))
    assert all(title in here.read(f"wiki/{file}.md") for title in ("One", "Two") for file in ("index", "log"))
    assert here.errors() == here.lint("INDEX-DRIFT") == []
    assert here.git("status", "--porcelain") == ""


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_pull_keeps_both_versions_of_one_text(here, there, how):
    for vault, number in ((here, "twenty"), (there, "thirty")):
        vault.write(CACHE, vault.read(CACHE).replace("ten", number))
        ops.commit(vault=vault.root)
    here.git("pull", how)
    assert all(each in here.read(CACHE) for each in ("[!conflict]", "twenty items", "thirty items"))
    assert "<<<" not in here.read(CACHE)


def test_two_sources_with_one_name_stop_git_and_sync_keeps_both(here, there, tmp_path):
    diverge(here, there, ("Report", "Report"))
    here.git("pull", "--no-rebase", check=False)
    assert "wiki/sources/report.md" in unmerged(here)
    here.git("merge", "--abort")
    git(tmp_path, "clone", "--bare", there.root, "remote.git")
    ops.sync(remote=str(tmp_path / "remote.git"), vault=here.root)
    assert {b"We found it fast.", b"We found it small."} <= set(here.files().values())


def test_with_the_program_gone_git_stops_and_shows_both_sides(here, there):
    driver = here.git("config", "merge.vaultkit.driver")
    here.git("config", "merge.vaultkit.driver", "./gone" + driver[driver.index(" merge-driver") :])
    diverge(here, there)
    here.git("pull", "--no-rebase", check=False)
    assert CACHE in unmerged(here)
    assert all(claim in here.read(CACHE) for claim in ("It is fast.", "It is small."))


def test_remove_gives_git_its_own_merge_back(here, there):
    attributes = here.write(".git/info/attributes", "*.png binary\n" + here.read(".git/info/attributes"))
    assert here.run("setup", "git", "--remove").returncode == 0
    assert attributes.read_text() == "*.png binary\n"
    assert "vaultkit" not in here.git("config", "--local", "--list", "--name-only")
    diverge(here, there)
    here.git("pull", "--no-rebase", check=False)
    assert CACHE in unmerged(here)
