import os

import pytest
from support import git

from vaultkit import config, ops
from vaultkit.errors import NoVault, UsageError
from vaultkit.store import locate


@pytest.fixture
def enter(tmp_path, monkeypatch):
    def enter(name):
        folder = tmp_path.resolve() / name
        folder.mkdir(parents=True, exist_ok=True)
        monkeypatch.chdir(folder)
        return folder

    return enter


def named_after(folder):
    return config.home() / folder.as_posix().replace("/", "-").replace(":", "-")


def test_each_way_to_name_a_vault_beats_the_ones_after_it(enter, monkeypatch):
    bound, by_variable, by_flag, project = map(enter, ["bound", "variable", "flag", "project"])
    git(project, "init")
    inner = enter("project/docs/inner")
    assert ops.init().vault == named_after(project) == ops.path().vault
    named_after(inner).mkdir()
    assert ops.path().vault == named_after(inner)
    ops.use(bound)
    assert ops.path().vault == bound
    (inner.parent / "SCHEMA.md").write_bytes(b"# A database schema\n")
    assert ops.path().vault == bound
    (inner.parent / "SCHEMA.md").write_bytes(b"\xef\xbb\xbf---\r\nformat: 1\r\n---\r\n")
    assert ops.path().vault == inner.parent
    monkeypatch.setenv("VAULTKIT_VAULT", str(by_variable))
    assert ops.path().vault == by_variable
    assert ops.path(vault=by_flag).vault == by_flag


def test_subfolders_and_linked_worktrees_share_the_vault(enter):
    project = enter("project")
    git(project, "init")
    git(project, "commit", "--allow-empty", "-m", "Start")
    git(project, "worktree", "add", "../linked")
    enter("linked/src")
    assert ops.init().vault == named_after(project)
    for name in ("project", "project/src/deep", "linked"):
        enter(name)
        assert ops.path().vault == named_after(project)


def test_two_projects_with_one_name_do_not_share(enter):
    enter("a/b-c")
    first = ops.init().vault
    enter("a-b/c")
    with pytest.raises(NoVault, match="vaultkit init"):
        ops.path()
    second = ops.init().vault
    assert ops.path().vault == second != first
    enter("a/b-c")
    assert ops.path().vault == first


def test_the_home_can_move(home, monkeypatch):
    vault = ops.init().vault
    ops.use(vault)
    config.home().rename(home / "moved")
    monkeypatch.setenv("VAULTKIT_HOME", str(home / "moved"))
    assert ops.path().vault == home / "moved" / vault.name


def test_a_long_project_path_still_gives_a_usable_name(home):
    assert len(os.fsencode(locate._named_after(home.joinpath(*["文件夹" * 5] * 8), {}).name)) <= 255


def test_what_is_missing_or_damaged_is_named(home):
    with pytest.raises(NoVault, match="init --global"):
        ops.path(vault=ops.global_vault())
    with pytest.raises(NoVault, match="no folder at"):
        ops.use(home / "nowhere")
    config.home().mkdir()
    (config.home() / "projects.json").write_text("{")
    with pytest.raises(UsageError, match=r"projects\.json is damaged"):
        ops.path()
