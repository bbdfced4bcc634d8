"""The `vaultkit` command."""

import gc
import os
import sys


def main() -> None:
    # A host runs the guard before every edit, and loading click alone would triple what that costs.
    if sys.argv[1:] in (["hook", "guard"], ["hook", "session-end"]):
        from vaultkit.hosts.hooks import run

        sys.exit(run(sys.argv[2]))
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8":
        # A vault's file names are UTF-8, whatever the locale says.
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "vaultkit", *sys.argv[1:]])
    from vaultkit import config

    gc.set_threshold(config.GC_THRESHOLD)
    from vaultkit import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Spares Python a last search for cycles on its way out.


if __name__ == "__main__":
    main()
