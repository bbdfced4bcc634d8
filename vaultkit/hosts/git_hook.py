"""Wire vaultkit into a vault's own git: the pre-commit hook."""

import os
import re
import shlex
from pathlib import Path

from vaultkit.change.write import repository_of
from vaultkit.errors import Refused
from vaultkit.hosts.wiring import Wiring, command

_SHEBANG = "#!/bin/sh\n"


def git(wiring: Wiring, root: Path) -> None:
    repository = repository_of(root)
    file = (root / repository.text("rev-parse", "--git-path", "hooks/pre-commit")).resolve()
    folder = shlex.quote(repository.prefix or ".")
    call = f"{shlex.join(command())} hook pre-commit --vault {folder}"
    # Only a refusal stops the commit: an install that has gone, or a bug, must not.
    block = f"# vaultkit {folder} >>>\n{call} || [ $? -ne 1 ] || exit 1\n# <<< vaultkit\n"
    old = os.fsdecode(file.read_bytes()) if file.exists() else _SHEBANG
    shebang, _, rest = re.sub(rf"(?s)# vaultkit {re.escape(folder)} >>>\n.*?# <<< vaultkit\n", "", old).partition("\n")
    if wiring.remove:
        if f"{shebang}\n{rest}" != old and "# <<< vaultkit" in old:
            wiring.file(file, os.fsencode(f"{shebang}\n{rest}") if rest else None, "the pre-commit hook")
        return
    if repository.settings.get("core.hookspath") and not repository.text(
        "config", "--local", "--default=", "core.hooksPath"
    ):
        raise Refused(f"core.hooksPath makes all your repositories share {file}. For this vault, have it run: {call}")
    if not re.match(r"#!.*\b(ba|z|da)?sh\b", shebang):
        raise Refused(f"{file} exists and is not a shell script. Have it run: {call}")
    wiring.file(file, os.fsencode(f"{shebang}\n{block}{rest}"), "the pre-commit hook")
    if not wiring.dry_run:
        file.chmod(file.stat().st_mode | 0o100)
