"""The block structure of Markdown, as offsets into the original text."""

import functools
import re
from itertools import takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from vaultkit.text.lines import line_starts, with_line_feeds, with_newline

_KINDS = {
    "heading_open": "heading",
    "list_item_open": "item",
    "blockquote_open": "quote",
    "fence": "code",
    "code_block": "code",
    "math": "code",
}
# markdown-it tries every rule on every line. These cannot apply to a text that holds none of their signs.
_SIGNS = {
    "blockquote": (">",),
    "fence": ("```", "~~~"),
    "html_block": ("<",),
    "math": ("$$",),
    "hr": ("-\n", "*\n", "_\n", " \n", "\t\n"),
    "lheading": ("-\n", "=\n", " \n", "\t\n"),
}
_MARK = re.compile(r">\s*[⚠✓]")


class Block(NamedTuple):
    """A top-level block or list item. It spans whole lines, and no trailing blank ones.

    `prose` lists the spans within it that can hold links; `level` and `title` describe a heading.
    """

    kind: str
    line: int
    start: int
    end: int
    prose: list[tuple[int, int]]
    level: int = 0
    title: str = ""


def blocks(text: str, body_start: int = 0) -> list[Block]:
    body = text[body_start:]
    first_line = with_line_feeds(text[:body_start]).count("\n") + 1
    starts = [*line_starts(text, body_start), len(text)]
    tokens: list[Token] = []
    body = with_newline(body, "\n")
    ended = body + "\n"
    parser = _parser(*[rule for rule, signs in _SIGNS.items() if not any(map(ended.__contains__, signs))])
    parser.block.parse(body, parser, {}, tokens)
    found: list[Block] = []
    for token in tokens:
        if token.map is None or token.type.endswith("list_open"):
            continue
        top, bottom = token.map
        if token.level == 0 or (token.level == 1 and token.type == "list_item_open"):
            while bottom > top + 1 and not text[starts[bottom - 1] : starts[bottom]].strip():
                bottom -= 1
            kind = _KINDS.get(token.type, "paragraph")
            if kind == "quote" and found and found[-1].kind == "item" and _MARK.match(text, starts[top]):
                # A mark belongs to the claim above it, even when nobody indented it.
                found[-1] = found[-1]._replace(end=starts[bottom])
            else:
                level = int(token.tag[1]) if kind == "heading" else 0
                found.append(Block(kind, first_line + top, starts[top], starts[bottom], [], level))
        if token.type in ("inline", "html_block"):
            found[-1].prose.append((starts[top], starts[bottom]))
            if found[-1].kind == "heading":
                found[-1] = found[-1]._replace(title=token.content)
    return found


@functools.cache
def _parser(*needless: str) -> MarkdownIt:
    # Without the reference rule, a footnote such as `[^1]: [[page]]` stays a paragraph.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).disable("reference")
    parser.block.ruler.before("fence", "math", _math_block)
    return parser.disable(needless)


def _math_block(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """`$$` alone on a line opens display math, which may hold blank lines."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    if not state.src.startswith("$$", state.bMarks[first] + state.tShift[first]) or line(first) != "$$":
        return False
    # Math ends with the list item that holds it.
    within = takewhile(lambda n: state.isEmpty(n) or state.sCount[n] >= state.blkIndent, range(first + 1, limit))
    last = next((number for number in within if line(number).endswith("$$")), None)
    if last is None:
        return False
    state.line = last + 1
    state.push("math", "", 0).map = [first, last + 1]
    return True
