"""Point a link at another file, keeping its style, heading and label."""

import json
import posixpath
import re

from vaultkit.text.names import page_name
from vaultkit.text.records import Link


def edit(text: str, link: Link, path: str, origin: str, as_typed: bool = False) -> tuple[int, int, str]:
    """The splice that does it. With `as_typed`, a link that has no label goes on reading as it did."""
    written = text[link.start : link.end]
    name = path if link.target.lower().endswith(".md") else page_name(path)
    if not written:
        return link.start, link.end, ""
    if link.style == "canvas":
        return link.start, link.end, json.dumps(path, ensure_ascii=False)
    if link.style == "markdown":
        address = posixpath.relpath(name, posixpath.dirname(origin) or ".")
        address = "./" + address if link.target.startswith("./") and address[0] != "." else address
        if text[link.start - 1] != "<":
            address = re.sub(r"[ %()#]", lambda found: f"%{ord(found[0]):02X}", address)
        return link.start, link.end, address + "".join(written.partition("#")[1:])
    before = text[text.rfind("\n", 0, link.start) + 1 : link.start].rpartition("\r")[2]
    if link.style in ("field", "plain") and before.endswith("'"):
        name = name.replace("'", "''")
    if link.style == "plain":
        # A comma would make two references of a bare name.
        if "," in name:
            name = f"[[{name}]]" if before.endswith(("'", '"')) else f'"[[{name}]]"'
        return link.start, link.end, name
    start = len(written) - len(written[2:].lstrip())
    end = start + len(re.split(r"\\?\||#|\]\]$", written[start:], maxsplit=1)[0].rstrip())
    new = written[:start] + name + written[end:]
    is_path = "/" in link.target and not set(link.target.split("/")[:-1]).isdisjoint(path.split("/")[:-1])
    if as_typed and "|" not in written and not is_path and text[link.start - 1 : link.start] != "!":
        in_table = before.lstrip(" >").startswith("|")
        new = new[:-2] + ("\\|" if in_table else "|") + link.target + "]]"
    return link.start, link.end, new
