"""The one structural three-way merge, behind sync, undo, the git merge driver and crash recovery.

Frontmatter merges by key, with lists as sets; a body by section, then by claim or paragraph; the index
by page; the log by entry. What only we changed keeps our bytes.
"""

import re
from typing import NamedTuple

from vaultkit.text import frontmatter
from vaultkit.text.lines import BOM, append_block, newline_of, with_newline
from vaultkit.text.merge import cutting
from vaultkit.text.merge.sequence import Conflict, Merger, Unit, callout, join
from vaultkit.text.merge.units import combine

__all__ = ["Conflict", "Merged", "merge"]


class Merged(NamedTuple):
    text: str
    conflicts: list[Conflict]


def merge(base: str, ours: str, theirs: str, shape: str = "page", keep_both: bool = True) -> Merged:
    """Merge two descendants of `base`. `shape` is `page`, `index`, `log`, `records` or `lines`.

    Where both changed the same text, `keep_both` puts the two versions in a callout; without it, ours stays.
    """
    newline = newline_of(ours or theirs)
    bom = BOM * (ours or theirs).startswith(BOM)
    base, theirs = (with_newline(text.removeprefix(BOM), newline) for text in (base, theirs))
    ours = ours.removeprefix(BOM)
    if theirs in (base, with_newline(ours, newline)):
        return Merged(bom + ours, [])
    if with_newline(ours, newline) == base:
        return Merged(bom + theirs, [])
    merger = Merger(combine, newline, keep_both and shape == "page")
    texts = (base, ours, theirs)
    if shape in ("records", "lines"):
        cut = cutting.records if shape == "records" else cutting.lines
        units = merger.merge(*map(cut, texts))
        units = sorted(units, key=lambda unit: unit.key) if shape == "records" else units
        return Merged(bom + join(units, newline), [])
    fronts = [frontmatter.read(text) for text in texts]
    fields = merger.merge(*map(cutting.fields, texts, fronts))
    field_conflicts = list(merger.conflicts)
    bodies = [text[front.body_start :] for text, front in zip(texts, fronts, strict=True)]
    sections = merger.merge(*(cutting.BODIES[shape](body) for body in bodies))
    body = join(_by_date(sections) if shape == "log" else sections, newline)
    body += re.sub(r"^[^\n]*\n?", "", bodies[1][len(bodies[1].rstrip()) :])
    if merger.keep_both:
        for conflict in field_conflicts:
            body = append_block(body or newline, callout(conflict, literal=True))
    fences = (f"---{newline}",) * 2
    if fronts[1].present:
        fences = ours[: fronts[1].start], ours[fronts[1].end : fronts[1].body_start].rstrip("\r\n") + newline
    head = join(fields, newline).join(fences) if fields else ""
    return Merged(bom + head + body, merger.conflicts if shape == "page" else [])


def _by_date(entries: list[Unit]) -> list[Unit]:
    """Interleave two machines' log entries, in the direction in which the log runs."""
    dated = [(n, entry) for n, entry in enumerate(entries) if entry.kind == "entry"]
    dates = [entry.key[:10] for _, entry in dated]
    ordered = sorted((e for _, e in dated), key=lambda e: e.key[:10], reverse=dates[:1] > dates[-1:])
    for (n, _), entry in zip(dated, ordered, strict=True):
        entries[n] = entry
    return entries
