import json
import os
import subprocess

import pytest
from support import COMMAND, page

from vaultkit import cli

WRITE = {"op", "commit", "created", "updated", "warnings"}


@pytest.fixture
def call(vault, capsys):
    claims = [{"text": "Quick.", "quote": "12 ms"}]
    vault.ingest("Paper", "It takes 12 ms.", page("concepts/a", claims=claims), auto=True, by="bot")
    vault.apply(page("concepts/b", body="See [[a]]."), run="r1")

    def call(command, *arguments, code=0):
        with pytest.raises(SystemExit) as stop:
            cli.main([command, "--vault", str(vault.root), *arguments])
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == code, out + err
        return json.loads(out) if "--json" in arguments else out + err

    return call


def test_log_and_blame(call):
    _, ingest, _ = (each["op"] for each in call("log", "--json")["operations"])
    for narrowed in (["a"], ["--page", "a"], ["--mode", "auto"], ["--author", "bot"]):
        assert [each["op"] for each in call("log", "--json", *narrowed)["operations"]] == [ingest]
    assert len(call("log", "--limit", "1").splitlines()) == 1
    assert call("log", "--until", "2001-01-01") == "No operations.\n"
    assert "soon" in call("log", "--since", "soon", code=2)
    (claim,) = call("blame", "a", "--json")["claims"]
    assert (claim["op"], claim["source"], claim["quote"]) == (ingest, "wiki/sources/paper", "12 ms")
    assert '[auto, bot]  wiki/sources/paper: "12 ms"' in call("blame", "a")
    assert "has no claims" in call("blame", "b")


def test_each_form_of_undo(call, vault):
    undone = call("undo", "--run", "r1", "--json")
    assert set(undone) >= WRITE and undone["removed"] == ["wiki/concepts/b"]
    assert "(undone)" in call("log")
    assert call("undo", undone["op"], "--json")["created"] == ["wiki/concepts/b"]
    assert "-- Quick." in call("undo", "--source", "paper", "--dry-run")
    call("undo", "--auto", "--since", "yesterday")
    assert "Quick." not in vault.read("wiki/concepts/a.md") and "Vault-Mode: manual" in vault.git("log", "-1")
    assert call("undo", "--json", code=2)["error"]["message"]


def test_mv_merge_and_rm(call):
    assert "+See [[c]]." in call("mv", "a", "c", "--dry-run")
    results = [call(*each, "--json") for each in (("mv", "a", "c"), ("merge", "c", "b"), ("rm", "b", "--yes"))]
    assert all(set(each) >= WRITE and each["op"] for each in results)
    assert [each["removed"] for each in results] == [[f"wiki/concepts/{name}"] for name in "acb"]


def test_rm_without_a_terminal_lists_what_depends_on_the_page(call, vault):
    vault.write("wiki/map.canvas", '{"nodes":[{"file":"wiki/concepts/a.md"}]}')
    before = vault.files()
    done = vault.run("rm", "a", stdin="y\n")
    assert done.returncode == 1 and all(words in done.stderr for words in ("--yes", "concepts/b", "map.canvas"))
    assert vault.files() == before


@pytest.mark.skipif(os.name == "nt", reason="needs a pty")
@pytest.mark.parametrize("answer, code", [(b"y\n", 0), (b"\n", 1)])
def test_rm_asks_on_a_terminal(call, vault, answer, code):
    ours, theirs = os.openpty()
    os.write(ours, answer)
    command = [*COMMAND, "rm", "a", "--json", "--vault", vault.root]
    done = subprocess.run(command, stdin=theirs, capture_output=True, text=True, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert "Linked from: wiki/concepts/b" in done.stderr and "Remove wiki/concepts/a?" in done.stderr
    assert done.returncode == code and ("wiki/concepts/a.md" in vault.files()) == bool(code)
    assert code or json.loads(done.stdout)["removed"] == ["wiki/concepts/a"]


def test_archive(call):
    assert "Dry run" in call("archive", "--dry-run") and call("archive", "--list") == "No archives.\n"
    (made,) = call("archive", "x", "--json")["archives"]
    assert set(made) == {"name", "vault", "tag", "bundle", "restore"}
    assert all(command in call("archive", "--list") for command in made["restore"])
