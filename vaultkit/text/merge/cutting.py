"""Cut each kind of file into the units that merge."""

import itertools
import json
import re
from collections.abc import Callable, Iterable

from vaultkit.text import claims, inline
from vaultkit.text.blocks import blocks
from vaultkit.text.frontmatter import Frontmatter
from vaultkit.text.lines import split_lines
from vaultkit.text.merge.sequence import Unit
from vaultkit.text.names import fold
from vaultkit.text.records import CLAIM_HEADINGS, Link
from vaultkit.text.sections import heading_key

Span = tuple[str, str, int, int]


def page(body: str) -> list[Unit]:
    spans: list[Span] = []
    for block in blocks(body):
        text = body[block.start : block.end]
        if block.kind == "heading":
            # A page has one title, whatever it says, and one place for claims, whatever it is called.
            name = heading_key(block.title)
            key = (
                "#"
                if block.level == 1 and not spans
                else "#" * block.level + ("claims" if name in CLAIM_HEADINGS else name)
            )
            spans.append(("section", key, block.start, block.end))
        else:
            key = claims.identity(claims.parse(text).words) if block.kind == "item" else " ".join(text.split())
            key = "```yaml" if text.startswith("```yaml") else key
            spans.append((block.kind, key, block.start, block.end))
    return _in_sections(_units(body, spans))


def index(body: str) -> list[Unit]:
    def describe(line: str) -> tuple[str, str]:
        if re.match(r"#+ ", line):
            return "section", heading_key(line.strip())
        link = next((found for found in inline.scan(line) if isinstance(found, Link)), None)
        return ("listing", fold(link.target)) if link else ("line", line.strip())

    return _in_sections(_by_line(body, describe))


def log(body: str) -> list[Unit]:
    starts = [0, *(found.start() for found in re.finditer(r"(?<=\n)## ", body)), len(body)]
    spans: list[Span] = []
    for start, end in itertools.pairwise(starts):
        text = body[start:end].rstrip()
        end = body.find("\n", start + len(text), end) + 1 or end
        date = re.match(r"## \W*(\d{4}-\d\d-\d\d)", text)
        operation = re.search(r"^- op: \w+", text, re.MULTILINE)
        key = operation[0] if operation else " ".join(text.split())
        spans.append(("entry", date[1] + key, start, end) if date else ("paragraph", key, start, end))
    return _units(body, spans)


def lines(text: str) -> list[Unit]:
    return _by_line(text, lambda line: ("line", line.strip()))


def rows(block: str) -> list[Unit]:
    """The rows of a table by their first cell, or the lines of a YAML block by their key."""
    return _by_line(block, lambda line: ("row", re.split(r"\||: ", line.strip("| \t"))[0].strip()))


def records(text: str) -> list[Unit]:
    def describe(line: str) -> tuple[str, str]:
        try:
            return "record", str(json.loads(line)["id"])
        except (ValueError, KeyError, TypeError):
            return "record", line.strip()

    return _by_line(text, describe)


def fields(text: str, front: Frontmatter) -> list[Unit]:
    units, at = [], front.start
    for entry in front.entries:
        between = text[at : entry.start]
        lead = re.sub(r"^[^\n]*\n?", "", between[len(between.rstrip()) :]) if between.strip() else between
        units += [*lines(between), Unit("field", entry.key, text[entry.start : entry.end], lead)]
        at = entry.end
    return units + lines(text[at : front.end])


def beneath(rest: str) -> list[Unit]:
    """The marks and nested lines under a claim."""
    units, at = [], 0
    for mark in claims.marks(rest):
        units += [
            *lines(rest[at : mark.start]),
            Unit("mark", claims.identity(mark.words), rest[mark.start : mark.end]),
        ]
        at = mark.end
    return units + lines(rest[at:])


BODIES = {"page": page, "index": index, "log": log}


def _by_line(text: str, describe: Callable[[str], tuple[str, str]]) -> list[Unit]:
    spans, at = [], 0
    for line in split_lines(text):
        if line.strip():
            spans.append((*describe(line), at, at + len(line)))
        at += len(line)
    return _units(text, spans)


def _units(text: str, spans: Iterable[Span]) -> list[Unit]:
    units: list[Unit] = []
    at = 0
    for kind, key, start, end in spans:
        units.append(Unit(kind, key, text[start:end], text[at:start], after=units[-1].key if units else ""))
        at = end
    return units


def _in_sections(units: list[Unit]) -> list[Unit]:
    groups = [[Unit("section", "", "")]]
    for unit in units:
        if unit.kind == "section":
            groups.append([])
        groups[-1].append(unit)
    return [heading._replace(children=tuple(children)) for heading, *children in groups]
