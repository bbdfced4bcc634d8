"""Find a section by its heading, and add a bullet to it."""

from collections.abc import Collection, Iterator

from vaultkit.text import frontmatter
from vaultkit.text.blocks import Block, blocks
from vaultkit.text.lines import append_block, insert_lines, newline_of
from vaultkit.text.names import fold


def outline(text: str) -> list[Block]:
    return blocks(text, frontmatter.bounds(text)[2])


def heading_key(title: str) -> str:
    return fold(title).strip(" *_:")


def under_headings(found: list[Block]) -> Iterator[tuple[tuple[str, ...], Block]]:
    """Each block, with the keys of the headings that enclose it, outermost first."""
    above: list[Block] = []
    keys: tuple[str, ...] = ()
    for block in found:
        if block.kind == "heading":
            above = [*(heading for heading in above if heading.level < block.level), block]
            keys = tuple(heading_key(heading.title) for heading in above)
        yield keys, block


def drop_emptied(before: str, after: str) -> str:
    """`after`, without the headings that had something under them in `before` and have nothing now."""

    def empty(text: str) -> list[tuple[Block, int]]:
        found = outline(text)
        return [
            (block, following.start if following else len(text))
            for block, following in zip(found, [*found[1:], None], strict=False)
            if block.level > 1 and (not following or 0 < following.level <= block.level)
        ]

    if after == before:
        return after
    kept = {block.title for block, _ in empty(before)}
    for block, end in reversed(empty(after)):
        if block.title not in kept:
            head = after[: block.start]
            after = head + after[end:] if after[end:] else head.rstrip("\r\n") + newline_of(after)
    return after


def add_item(text: str, item: str, heading: str, also: Collection[str] = (), before: str = "") -> str:
    """Add `item` at the end of the first section called `heading`, or by a name in `also`.

    A missing section is made: ahead of the one called `before`, or else at the end.
    """
    found = outline(text)
    if found and _is_open(text[found[-1].start :], found[-1]):
        # What came after it would be code or a comment, so the item goes ahead of it.
        head, tail = text[: found[-1].start], text[found[-1].start :]
        return _add_item(head, found[:-1], item, heading, also, before) + tail
    return _add_item(text, found, item, heading, also, before)


def _is_open(written: str, block: Block) -> bool:
    """Whether the last block is a fence or an HTML comment that nobody closed."""
    opens = block.kind == "code" or written.lstrip().startswith("<")
    return opens and blocks(written + "\n\n# end\n")[-1].kind != "heading"


def _add_item(text: str, found: list[Block], item: str, heading: str, also: Collection[str], before: str) -> str:
    names = {heading_key(heading), *also}
    headings = [(n, heading_key(block.title)) for n, block in enumerate(found) if block.kind == "heading"]
    for position, (n, key) in enumerate(headings):
        if key in names:
            section = found[n : headings[position + 1][0] if position + 1 < len(headings) else None]
            last = next((block for block in reversed(section) if block.kind == "item"), section[-1])
            spaced = item if last.kind in ("item", "heading") else "\n" + item
            return insert_lines(text, last.end, spaced)
    for n, key in headings:
        if before and key == heading_key(before):
            return insert_lines(text, found[n].start, f"## {heading}\n{item}\n")
    return append_block(text, f"## {heading}\n{item}")
