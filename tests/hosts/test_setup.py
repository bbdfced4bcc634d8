import json
import tomllib
from pathlib import Path

import pytest
from support import Vault, run

SETTINGS = {
    ".claude/settings.json": '{"model": "mine"}\n',
    ".claude/skills/mine/SKILL.md": "Mine.\n",
    ".pi/agent/settings.json": '{\n  "theme": "dark",\n  "packages": [\n    "npm:other"\n  ]\n}\n',
    ".codex/config.toml": '# Mine\nmodel = "mine"\n\n[mcp_servers.other]\ncommand = "other"  # keep\n',
}


@pytest.mark.parametrize("host", ["claude", "pi", "codex"])
@pytest.mark.parametrize("settings", [{}, SETTINGS])
def test_setup_is_safe_to_repeat_and_remove_puts_everything_back(home, host, settings):
    files = Vault(home)
    for path, text in settings.items():
        files.write(path, text)
    before = files.files()

    assert "wrote" in run("setup", host, "--dry-run").stdout and files.files() == before
    assert "wrote" in run("setup", host).stdout
    assert any(path.endswith("graph-init/SKILL.md") for path in files.files())
    assert json.loads(run("setup", host, "--json").stdout) == {"changes": []}
    assert "removed" in run("setup", host, "--remove").stdout
    assert files.files() == before


def test_codex_gets_this_very_install_beside_its_other_servers(home):
    Vault(home).write(".codex/config.toml", SETTINGS[".codex/config.toml"])
    run("setup", "codex")
    servers = tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]
    assert servers["other"] == {"command": "other"}
    assert Path(servers["vaultkit"]["command"]).is_file() and servers["vaultkit"]["args"][-1] == "mcp"


@pytest.mark.parametrize(
    ("host", "path"),
    [("pi", ".pi/agent/settings.json"), ("codex", ".codex/config.toml"), ("claude", ".claude/skills/vaultkit/mine.md")],
)
def test_what_setup_cannot_read_or_did_not_make_is_left_alone(home, host, path):
    Vault(home).write(path, "{ not valid")
    done = run("setup", host)
    assert done.returncode == 1 and Path(path).parent.name in done.stderr
    assert Vault(home).files() == {path: b"{ not valid"}
