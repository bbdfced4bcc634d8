"""Recognise a vault by its SCHEMA.md. The edit guard runs this before every edit, so it imports little."""

import os
import re

_HEAD_BYTES = 64 * 1024


def enclosing(folder: str) -> str | None:
    """The nearest folder upward that holds SCHEMA.md, and either wiki/ or our `format` key."""
    while True:
        if os.path.isfile(os.path.join(folder, "SCHEMA.md")) and (
            os.path.isdir(os.path.join(folder, "wiki")) or re.search(r"""(?m)^format:\s*["']?\d""", front(folder))
        ):
            return folder
        folder, name = os.path.split(folder)
        if not name:
            return None


def front(root: str) -> str:
    """The frontmatter of a folder's SCHEMA.md, unparsed."""
    with open(os.path.join(root, "SCHEMA.md"), encoding="utf-8-sig", errors="replace") as stream:
        opening, _, rest = stream.read(_HEAD_BYTES).partition("\n")
    return rest.partition("\n---")[0] if opening.rstrip() == "---" else ""
