"""Whatever happens to the files or the cache, an answer is right or says that it is index-only."""

import contextlib
import os
import random
import shutil
import sqlite3
import subprocess
import sys

import pytest
from support import COMMAND

from vaultkit import ops
from vaultkit.wiki import cache


def ask(folder, text):
    result = ops.query(text, vault=folder.root)
    assert result.complete or "alone" in result.note
    return [hit.page for hit in result.hits], result.complete


@pytest.fixture
def stored(folder, home):
    """The cache file of a small vault."""
    folder.write("wiki/index.md", "- [[wiki/a]] — Otters\n")
    folder.write("wiki/a.md", "Otters float.\n")
    ops.reindex(vault=folder.root)
    (file,) = (home / "cache").rglob("*.sqlite")
    return file


def test_a_branch_switch_is_followed(folder, stored):
    for command in ("init -b one", "add .", "commit -m One", "switch -c two"):
        folder.git(*command.split())
    folder.write("wiki/a.md", "Otters sleep.\n")
    folder.git("commit", "-am", "Two")
    for branch, there, gone in [("two", "sleep", "float"), ("one", "float", "sleep"), ("two", "sleep", "float")]:
        folder.git("switch", branch)
        assert (ask(folder, there), ask(folder, gone)) == ((["wiki/a"], True), ([], True))


def of_an_older_format(file):
    with contextlib.closing(sqlite3.connect(file)) as db:
        db.execute(f"PRAGMA user_version = {cache.VERSION - 1}")


DAMAGE = {
    "deleted": lambda file: file.unlink(),
    "emptied": lambda file: file.write_bytes(b""),
    "truncated": lambda file: os.truncate(file, file.stat().st_size // 2),
    "overwritten": lambda file: file.write_bytes(file.read_bytes()[:4096].ljust(file.stat().st_size, b"x")),
    "older format": of_an_older_format,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_lost_cache_gives_an_index_only_answer_until_lint_rebuilds_it(folder, stored, damage):
    findings = folder.lint()
    DAMAGE[damage](stored)
    assert ask(folder, "otters") == (["wiki/a"], False)
    assert folder.lint() == findings
    assert ask(folder, "float") == (["wiki/a"], True)


def test_a_cache_restored_from_a_backup_catches_up(folder, stored):
    backup = stored.read_bytes()
    folder.write("wiki/a.md", "Otters sleep.\n")
    assert ask(folder, "sleep") == (["wiki/a"], True)
    stored.write_bytes(backup)
    assert (ask(folder, "float"), ask(folder, "sleep")) == (([], True), (["wiki/a"], True))


# Modes do not bind root, so the process first gives up its own power to override them.
BOUND_BY_MODES = """
import ctypes, os, sys
if os.getuid() == 0:
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
try:
    open(sys.argv.pop(1), "x")
except PermissionError:
    from vaultkit.cli import main
    main()
else:
    sys.exit("The folder can still be written to.")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs file modes and Linux capabilities")
def test_a_read_only_cache_is_not_served_stale(folder, stored):
    def run(*arguments):
        command = [sys.executable, "-c", BOUND_BY_MODES, stored.with_name("probe"), *arguments, "--vault", folder.root]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr and done.stdout, done.stderr
        return done.stdout

    folder.write("wiki/a.md", "Otters sleep in [[kelp]].\n")
    stored.chmod(0o400)
    stored.parent.chmod(0o500)
    try:
        reply = run("query", "otters")
        assert "Otters sleep" in reply and "Searched the index alone" in reply
        assert "kelp" in run("lint")
    finally:
        stored.parent.chmod(0o700)


WRITER = """
import sys
from pathlib import Path

def pause(done, total):
    if done == 1:
        print("writing", flush=True)
        sys.stdin.readline()

from vaultkit.wiki.worktree import with_work_tree
with_work_tree(Path(sys.argv[1]), lambda tree: None, pause)
"""


@pytest.mark.parametrize("killed", [False, True])
def test_readers_during_a_write_see_the_new_text(folder, stored, killed):
    folder.write("wiki/a.md", "Otters sleep.\n")
    folder.write("wiki/b.md", "Herons wade.\n")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-c", WRITER, folder.root], **pipes) as writer:
        assert writer.stdout.readline() == "writing\n"
        readers = [subprocess.Popen([*COMMAND, "query", "otters", "--vault", folder.root], **pipes) for _ in range(2)]
        # The first reader has to finish while the write is still open; the other may outlast it.
        replies = [] if killed else [readers.pop().communicate()[0]]
        assert all("Searched the index alone" in reply for reply in replies)
        if killed:
            writer.kill()
    replies += [reader.communicate()[0] for reader in readers]
    assert all("Otters sleep." in reply for reply in replies)
    assert ask(folder, "wade") == (["wiki/b"], True)


WORDS = ["otter", "heron", "kelp", "river", "Häuser", "und die der das", "выдра", "缓存", "KVCache"]
NAMES = ["otter", "heron", "kelp", "deep/otter", "riverbank"]


def edit(folder, chance):
    def text():
        return " ".join([*chance.choices(WORDS, k=4), f"[[{chance.choice(NAMES)}]]"])

    file, other = (folder.root / f"wiki/{name}.md" for name in chance.sample(NAMES, 2))
    action = chance.choice(["write", "write", "write", "delete", "rename", "index", "raw"])
    if action == "index":
        folder.write("wiki/index.md", "".join(f"- [[{name}]] — {text()}\n" for name in chance.sample(NAMES, 3)))
    elif action == "raw":
        folder.write("raw/paper.md", text())
    elif action == "write" or not file.exists():
        field = chance.choice(["aliases: [Riverside]", "status: retired", "date: 2023-05-03", "title: Kelp"])
        folder.write(file, f"---\n{field}\n---\n{text()}\n\n- {text()} ^[raw: raw/paper.md:L1]\n")
    elif action == "delete":
        file.unlink()
    else:
        other.parent.mkdir(exist_ok=True)
        file.replace(other)


def everything(folder):
    findings = folder.lint()
    questions = [*WORDS, "otter kelp", "rivers", "riverb", "heron in May 2023"]
    return findings, [ops.query(text, explain=True, vault=folder.root) for text in questions]


@pytest.mark.parametrize("seed", range(4))
def test_a_refreshed_cache_equals_a_fresh_one(folder, stored, home, monkeypatch, seed):
    chance = random.Random(seed)
    for _ in range(6):
        for _ in range(4):
            edit(folder, chance)
            assert ask(folder, "otter")[1]
        refreshed = everything(folder)
        with monkeypatch.context() as patch:
            patch.setenv("VAULTKIT_CACHE", str(home / "fresh"))
            assert everything(folder) == refreshed
        shutil.rmtree(home / "fresh")


def test_equal_pages_come_in_the_same_order_after_an_edit(folder, stored):
    for n in range(100):
        folder.write(f"wiki/p{n:02}.md", "Herons wade.\n")
    before = ask(folder, "herons")
    for text in ("Gone.\n", "Herons wade.\n"):
        folder.write(f"{before[0][0]}.md", text)
        after = ask(folder, "herons")
    assert after == before


def test_the_names_of_deleted_pages_do_not_hide_a_near_spelling(folder, stored):
    gone = folder.write("wiki/b.md", "# Kubernetix Kubernetip Kubernetiz\n")
    folder.write("wiki/c.md", "# Kubernetes\n")
    ops.reindex(vault=folder.root)
    gone.unlink()
    assert ask(folder, "kubernetis") == (["wiki/c"], True)
