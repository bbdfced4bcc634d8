"""Sync again and again, each time in a child that is killed one step later.

Usage: killed_sync.py VAULT REMOTE OUT URL, where URL serves OUT. Leaves OUT/0/vault, OUT/0/remote.git, OUT/1/...
A step ends with each replacement or deletion of a file, and each git command that writes.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

from vaultkit import ops
from vaultkit.store import git

WRITING = {"update-index", "commit", "reset", "fetch", "commit-tree", "update-ref", "push"}


def die_after(step, root):
    steps = itertools.count()

    def fatal(function, is_step):
        def call(*arguments, **options):
            result = function(*arguments, **options)
            if is_step(*arguments) and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return result

        return call

    os.replace = fatal(os.replace, lambda _, to: root in Path(to).parents)
    os.unlink = fatal(os.unlink, lambda file: root in Path(file).parents)
    git.run = fatal(git.run, lambda _, command, *rest: command in WRITING)


def main(vault, remote, out, url):
    for step in itertools.count(-1):
        root = shutil.copytree(vault, Path(out, str(step), "vault"))
        shutil.copytree(remote, root.with_name("remote.git"))
        git.run(root, "remote", "set-url", "origin", f"{url}/{step}/remote.git")
        if step < 0:  # Once in full, so that the children find every module loaded.
            ops.sync(vault=root)
        elif not os.fork():
            die_after(step, root)
            ops.sync(vault=root)
            os._exit(0)
        elif (code := os.waitstatus_to_exitcode(os.wait()[1])) != -signal.SIGKILL:
            sys.exit(code)


if __name__ == "__main__":
    main(*sys.argv[1:])
