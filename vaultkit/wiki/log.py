"""Add an entry to the log, at whichever end its newest entries are."""

import datetime
import re
from collections.abc import Iterable

from vaultkit.text import inline
from vaultkit.text.lines import append_block, insert_lines

_DATED = re.compile(r"\n(#+ \W*(\d{4}-\d\d-\d\d))")


def add_entry(text: str, action: str, title: str, mode: str, bullets: Iterable[str]) -> str:
    entry = f"## [{datetime.date.today()}] {action} | {inline.as_literal(title)} [{mode}]\n"
    entry += "".join(f"- {bullet}\n" for bullet in bullets)
    first = _DATED.search(text)
    last = _DATED.findall(text, max(0, len(text) - 50_000))
    if first and last and first[2] > last[-1][1]:
        return insert_lines(text, first.start(1), entry + "\n")
    return append_block(text or "# Log\n", entry)
