"""Another tool's Markdown as a page's body: its links point at pages here, or become text."""

import re
from collections.abc import Callable, Iterator

from vaultkit.text import inline
from vaultkit.text.blocks import blocks
from vaultkit.text.lines import splice_all
from vaultkit.text.names import page_name, shorten
from vaultkit.text.records import Anchor, Link


def relinked(body: str, find: Callable[[str], str | None]) -> str:
    """`find` gives the path of the page that a name means. Anchors point into files that stayed behind."""
    edits = []
    for mark in _marks(body) if "[" in body else ():
        if isinstance(mark, Anchor):
            edits.append((mark.start + 1, mark.start + 1, "\\"))
        elif mark.style == "markdown":
            at = body.rindex("](", 0, mark.start) + 1
            edits.append((at, at, "\\"))
        else:
            label, path = mark.label or _name(body, mark), find(_name(body, mark))
            in_table = body.startswith("|", body.rfind("\n", 0, mark.start) + 1)
            pipe = "\\|" if in_table else "|"
            link = path and inline.link_to(page_name(path) + pipe + re.sub(r"[\[\]]", "", label))
            edits.append((mark.start, mark.end, link or inline.as_literal(label)))
    return splice_all(body, edits)


def link_names(body: str) -> list[str]:
    """What `relinked` asks `find` for."""
    return [_name(body, mark) for mark in _marks(body) if isinstance(mark, Link) and mark.style == "wiki"]


def parts(body: str) -> Iterator[tuple[str, str]]:
    """Each paragraph, bullet or other block, after the title of the heading that it stands under."""
    heading = ""
    for block in blocks(body):
        if block.kind == "heading":
            heading = block.title if block.level > 1 else ""
        else:
            yield heading, body[block.start : block.end].rstrip()


def opening(body: str) -> str:
    """The first paragraph or bullet as plain text, to serve as a summary."""
    for block in blocks(body):
        if block.kind in ("paragraph", "item") and block.prose:
            return shorten(inline.plain(body[block.start : block.end][:1000]).lstrip("-*+ "), 160)
    return ""


def _name(body: str, link: Link) -> str:
    """With any `#`, which can be part of a name: `[[C#]]`."""
    return link.target if link.label else body[link.start + 2 : link.end - 2]


def _marks(body: str) -> Iterator[Link | Anchor]:
    for block in blocks(body):
        for start, end in block.prose:
            yield from inline.scan(body, start, end)
