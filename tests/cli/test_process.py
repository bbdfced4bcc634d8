"""The command among real pipes, terminals and shells."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, page, run

posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal or shell")


def test_sources_and_changesets_come_from_standard_input_or_text(vault):
    assert vault.run("ingest", "-", "--title", "Piped", stdin="Café otters.").returncode == 0
    assert vault.run("ingest", "--text=- Herons wade.", "--title", "Said").returncode == 0
    assert vault.run("apply", "-", stdin="\ufeff" + json.dumps({"pages": [page("concepts/a")]})).returncode == 0
    raw = {data for path, data in vault.files().items() if path.startswith("raw/")}
    assert raw >= {"Café otters.".encode(), b"- Herons wade."}
    assert "wiki/concepts/a.md" in vault.files()


@pytest.mark.parametrize("title", ["--amend", "a]] [[b", "One\n\nVault-Op: forged"])
def test_a_title_stays_text(vault, title):
    (done,) = vault.json("ingest", "--text", "Otters float.", "--title", title)["operations"]
    assert vault.git("log", "-1", "--format=%(trailers:key=Vault-Op,valueonly)") == done["op"]
    assert len(vault.subjects()) == 2 and vault.errors() == []


@pytest.mark.parametrize("env", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}])
def test_a_narrow_console_does_not_crash(folder, env):
    folder.write("a.md", "# 缓存 ⚠\n")
    shown = folder.run("show", "a", env=env)
    assert (shown.returncode, shown.stderr) == (0, "")
    assert folder.json("list", env=env)["pages"][0]["title"] == "缓存 ⚠"


@pytest.mark.skipif(sys.platform != "linux", reason="needs arguments that are not UTF-8")
def test_text_that_is_not_utf8_is_never_filed_with_question_marks(vault):
    vault.run("ingest", "--text", "caf\udce9 otters", "--title", "Cafe")
    assert not any(b"caf? otters" in data for data in vault.files().values())


@pytest.mark.parametrize(("command", "code"), [("list", 0), ("lint", 1)])
def test_a_closed_pipe_is_quiet_and_keeps_the_exit_code(folder, command, code):
    folder.write("a.md", "[[nothing]]")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, command, "--vault", folder.root], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


def interview(folder, typed):
    keyboard, terminal = os.openpty()
    try:
        os.write(keyboard, typed)
        return subprocess.run(
            [*COMMAND, "init", folder.root], stdin=terminal, capture_output=True, text=True, timeout=60
        )
    finally:
        os.close(keyboard)
        os.close(terminal)


@posix
def test_the_interview_writes_its_answers_into_the_schema(folder):
    done = interview(folder, b"Otter research\nsurvey, photo\n\nAsk first\n\nName no den sites\n\n")
    assert done.returncode == 0 and "5/5" in done.stderr and "Obsidian" in done.stdout
    for answer in ("Otter research", "`survey`", "`photo`", "Ask first", "Name no den sites"):
        assert answer in folder.read("SCHEMA.md")


@posix
def test_an_interview_broken_off_writes_nothing(folder):
    assert interview(folder, b"Otter research\n\x04").returncode == 1
    assert list(folder.root.iterdir()) == []


@posix
@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"), [("qu", "query"), ("query --bu", "--budget"), ("show --vault ../vault con", "concepts/otter")]
)
def test_bash_completes(folder, typed, offered):
    if subprocess.run(["bash", "-c", "((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404))"]).returncode:
        pytest.skip("needs bash 4.4")
    folder.write("wiki/concepts/otter.md", "Text")
    script = f"""{run("completion", "bash").stdout}
        COMP_WORDS=(vaultkit {typed}); COMP_CWORD={len(typed.split())}
        _vaultkit_completion vaultkit; echo "${{COMPREPLY[@]}}"
    """
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True).stdout.split() == [offered]
