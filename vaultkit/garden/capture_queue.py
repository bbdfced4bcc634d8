"""The gate and the queue of capture. A host gives its last hook about a second, so this imports little."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from vaultkit import config
from vaultkit.errors import UsageError
from vaultkit.store import locate, settings
from vaultkit.text.names import short_hash

OWN_RUN = "VAULTKIT_CAPTURING"
DEFAULTS: dict[str, Any] = {"enabled": False, "allow": [], "deny": [], "min_chars": 2000, "keywords": []}


def folder() -> Path:
    return config.home() / ".capture"


def offer(transcript: Path, cwd: Path) -> bool:
    """Queue a conversation that passes the gate, and start a worker. No model is asked."""
    given, cwd = settings.section("capture", DEFAULTS), cwd.resolve()
    if not given["enabled"] or os.environ.get(OWN_RUN) or not transcript.is_file():
        return False

    places = (cwd, locate.project_of(cwd))

    def within(name: str) -> bool:
        folders = [Path(str(each)).expanduser() for each in given[name]]
        if not all(each.is_absolute() for each in folders):
            raise UsageError(f"In {settings.file()}, `{name}` under [capture] takes whole paths, such as ~/work.")
        return any(place.is_relative_to(each.resolve()) for each in folders for place in places)

    root = locate.intended(None, cwd)
    # The worker holds the words that were said to these same limits; the whole file is a quick upper bound.
    if within("deny") or (given["allow"] and not within("allow")) or transcript.stat().st_size < given["min_chars"]:
        return False
    if not (root / "SCHEMA.md").is_file():
        return False
    job = {"transcript": str(transcript.resolve()), "vault": str(root), "project": places[1].name}
    folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    scratch = folder() / f"{os.getpid()}.new"
    scratch.write_text(json.dumps(job), encoding="ascii")
    scratch.replace(folder() / f"{short_hash(job['transcript'])}-{os.urandom(3).hex()}.job")
    _start_worker()
    return True


def failures(root: Path) -> list[str]:
    """The conversations that could not be filed in this vault, each with the reason."""
    jobs = []
    for file in sorted(folder().glob("*.failed")):
        with contextlib.suppress(FileNotFoundError):  # A worker has just filed it.
            jobs.append(json.loads(file.read_bytes()))
    return [f"{Path(job['transcript']).name}: {job['error']}" for job in jobs if job["vault"] == str(root)]


def _start_worker() -> None:
    detached: dict[str, Any] = {"creationflags": 0x208} if os.name == "nt" else {"start_new_session": True}
    with (folder() / "capture.log").open("ab") as log:
        command = [sys.executable, "-P", "-X", "utf8", "-m", "vaultkit.garden.capture"]
        env = {**os.environ, OWN_RUN: "1", "VAULTKIT_HOME": str(config.home())}
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=folder(), env=env, **detached)
