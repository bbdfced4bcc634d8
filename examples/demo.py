"""A tour in a scratch folder: ingest, a refused quote, a query, lint and the git log.

With a folder as its argument, it leaves the vault there.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent


def tour(scratch: Path, vault: Path) -> None:
    places = {"VAULTKIT_HOME": scratch / "home", "VAULTKIT_CACHE": scratch / "cache", "VAULTKIT_VAULT": vault}
    env = {**os.environ, **{name: str(place) for name, place in places.items()}}

    def step(why: str, command: str, expect: int = 0) -> None:
        print(f"\n# {why}\n$ {command}", flush=True)
        program, *arguments = shlex.split(command)
        start = [sys.executable, "-m", "vaultkit"] if program == "vaultkit" else [program, "-C", str(vault)]
        done = subprocess.run([*start, *arguments], cwd=EXAMPLES, env=env, stderr=subprocess.STDOUT)
        if done.returncode != expect:
            sys.exit(f"That should have exited with {expect}, not {done.returncode}.")

    design, report = "vaultkit ingest sources/cache-design.md", "vaultkit ingest sources/field-report.md"
    step("Make a vault.", "vaultkit init --yes")
    step("A source and its changeset go in as one commit.", f"{design} --changes changesets/cache-design.json")
    step("An invented quote does not get in.", f"{report} --changes changesets/invented-quote.json", expect=1)
    step("The honest one does, and contradicts a claim.", f"{report} --changes changesets/field-report.json")
    step("With no changeset, a source gets a draft page.", "vaultkit ingest sources/incident.txt")
    step("A question comes back with cited passages.", 'vaultkit query "what is the hit rate?" --limit 2')
    step("Lint reports the open contradiction.", "vaultkit lint")
    step("Git is the audit trail.", "git --no-pager log --stat --format='%h %s'")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        tour(Path(folder), Path(sys.argv[1]).resolve() if sys.argv[1:] else Path(folder, "vault"))
