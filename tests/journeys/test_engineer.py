"""An engineer's first week, through the real command and the real MCP client."""

import asyncio
import json
import os
import time

import pytest
from mcp import Client, MCPError, StdioServerParameters
from support import COMMAND, Vault, git, page, run

TOKEN = "ghp" + "_" + "Zk3vQ8mW1xT7" + "bN5cR2yH9dL4" + "pF6sJ0aG8eUq"
DEEDS = {1: "owns a worker", 2: "retries twice"}
MEMORY = "wiki/memory/long-term.md"
# Git runs this when an operation's files are written and its commit is not, so the kill needs no timing.
KILLING_HOOK = '#!/bin/sh\n[ -z "$DOOMED" ] || kill -9 "$DOOMED" "$PPID"\n'


class Machine:
    """A home of its own, with a project and a folder of daily logs."""

    def __init__(self, home):
        self.project, self.journal = home / "project", home / "journal"
        self.project.mkdir(parents=True)
        self.journal.mkdir()
        self.env = {"HOME": str(home), "USERPROFILE": str(home), "VAULTKIT_CACHE": str(home / "cache")}

    def run(self, *arguments, code=0, stdin=None):
        done = run(*arguments, cwd=self.project, env=self.env, stdin=stdin)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def start(self, *arguments):
        self.vault = Vault(json.loads(self.run(*arguments, "--json"))["vault"])

    def agent(self, folder=None, doomed=False):
        command = ["sh", "-c", 'DOOMED=$$ exec "$@"', "sh"] * doomed + [*COMMAND, "mcp"]
        env = {**os.environ, **self.env}
        return Client(StdioServerParameters(command=command[0], args=command[1:], cwd=folder or self.project, env=env))

    def sleep(self, logs):
        for day, text in logs.items():
            (self.journal / f"{day}.md").write_text(text)
        self.run("garden", "sleep", "--logs", self.journal)

    def sync(self):
        return json.loads(self.run("sync", "--json"))


@pytest.fixture
def laptop(home):
    machine = Machine(home / "laptop")
    machine.start("init", "--yes")
    return machine


@pytest.fixture
def remote(laptop, home):
    git(home, "init", "--bare", "remote.git")
    laptop.run("sync", "--remote", home / "remote.git")
    return home / "remote.git"


@pytest.fixture
def desktop(remote, home):
    machine = Machine(home / "desktop")
    machine.start("clone", remote)
    return machine


async def use(client, tool, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result.content
    return result.content[0].text


def on_the_queue(said):
    return {"pages": [page("concepts/queue", claims=[{"text": said, "quote": said}])]}


async def remember(client, title, said):
    return await use(client, "ingest", text=said, title=title, changes=on_the_queue(said))


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_three_agents_in_linked_worktrees_share_a_vault_and_one_is_killed_in_mid_write(laptop):
    git(laptop.project, "init")
    git(laptop.project, "commit", "--allow-empty", "-m", "Start")
    folders = {name: laptop.project.with_name(name) for name in ("api", "web", "jobs")}
    for folder in folders.values():
        git(laptop.project, "worktree", "add", folder)
    vault = laptop.vault
    vault.write(".git/hooks/pre-commit", KILLING_HOOK).chmod(0o755)

    async def note(client, name, number):
        await remember(client, f"{name} {number}", f"The {name} team {DEEDS[number]}.")

    async def story():
        async with laptop.agent(folders["api"]) as api, laptop.agent(folders["web"]) as web:
            async with laptop.agent(folders["jobs"], doomed=True) as jobs:
                killed, *others = await asyncio.gather(
                    note(jobs, "jobs", 1), note(api, "api", 1), note(web, "web", 1), return_exceptions=True
                )
            assert isinstance(killed, MCPError) and others == [None, None]
            await asyncio.gather(note(api, "api", 2), note(web, "web", 2))
            assert "The web team retries twice." in await use(api, "show", page="queue")

    asyncio.run(story())
    assert sorted(vault.subjects()) == [
        *(f"ingest: {n}" for n in ("api 1", "api 2", "web 1", "web 2")),
        "init: New vault",
    ]
    assert vault.read("wiki/concepts/queue.md").count("^[raw:") == 4
    assert not [path for path, data in vault.files().items() if b"jobs" in data]
    assert vault.git("status", "--porcelain") == ""
    assert laptop.vault.errors() == []


def test_two_machines_work_offline_sleep_and_then_agree(laptop, desktop, remote):
    away = remote.rename(remote.with_name("away"))
    for machine, name in ((laptop, "laptop"), (desktop, "desktop")):
        said = f"The {name} drains the queue."
        machine.run(
            "ingest", "--text", said, "--title", "Notes", "--changes", "-", stdin=json.dumps(on_the_queue(said))
        )
        machine.sleep({"2026-03-05": f"- We decided to build releases on the {name}.\n- The key is {TOKEN}\n"})
    assert "cannot be reached" in desktop.run("sync", code=1)
    away.rename(remote)

    assert [machine.sync()["conflicts"] for machine in (laptop, desktop, laptop)] == [[], [], []]
    assert laptop.vault.files() == desktop.vault.files()
    for name in ("laptop", "desktop"):
        assert f"The {name} drains the queue. [[" in laptop.vault.read("wiki/concepts/queue.md")
        assert laptop.vault.read(MEMORY).count(f"- 2026-03-05: We decided to build releases on the {name}.") == 1
    assert laptop.vault.errors() == laptop.vault.lint("CONTRADICTION") == []
    assert TOKEN not in git(remote, "log", "--all", "--patch")

    desktop.sleep({})
    assert desktop.vault.git("rev-parse", "HEAD") == laptop.vault.git("rev-parse", "HEAD")


def test_a_journal_that_both_machines_hold_is_remembered_once(laptop, desktop):
    desktop.journal = desktop.journal.rename(desktop.journal.with_name("diary"))
    for machine in (laptop, desktop):
        machine.sleep({"2026-03-05": "- From now on releases go out on Tuesdays.\n"})
    assert [machine.sync()["conflicts"] for machine in (laptop, desktop)] == [[], []]
    assert desktop.vault.read(MEMORY).count("- 2026-03-05: From now on") == 1
    assert [path for path in desktop.vault.files() if path.startswith("raw/2026")] == ["raw/2026-03-05.md"]


def test_a_pasted_token_never_leaves_the_machine(laptop, remote):
    pasted = {"text": f"Deploy with {TOKEN} from CI.", "title": "Deploy"}

    async def story():
        async with laptop.agent() as agent:
            refusal = await use(agent, "ingest", fails=True, **pasted)
            assert "1 problem." in refusal and "redact" in refusal and TOKEN not in refusal
            await use(agent, "ingest", redact=True, **pasted)
            laptop.vault.write("wiki/concepts/ci.md", f"# CI\n\nThe key is {TOKEN}\n")
            assert "wiki/concepts/ci: line 3" in await use(agent, "sync", fails=True)
            laptop.vault.write("wiki/concepts/ci.md", "# CI\n\nThe key is in the keychain.\n")
            await use(agent, "sync")

    asyncio.run(story())
    published = git(remote, "log", "--all", "--patch")
    assert "from CI." in published and "in the keychain" in published and TOKEN not in published


def test_the_server_indexes_a_cold_vault_in_the_background(laptop):
    # Enough pages for the reading to be shared out among worker processes.
    for number in range(450):
        laptop.vault.write(f"wiki/concepts/p{number}.md", f"# Page {number}\n\nA lead.\n\nIt has widget{number}.\n")
    laptop.env["VAULTKIT_CACHE"] += "-cold"

    async def story():
        async with laptop.agent() as agent:
            give_up = time.monotonic() + 300
            while "index alone" in (reply := await use(agent, "query", text="widget449")):
                assert time.monotonic() < give_up
                await asyncio.sleep(0.2)
            return reply

    assert "It has widget449." in asyncio.run(story())
