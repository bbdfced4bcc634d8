"""Daily logs: which sources they are, and the events in one."""

import datetime
import re
from typing import NamedTuple

from vaultkit.text.quotes import on_one_line
from vaultkit.text.sections import outline
from vaultkit.text.sentences import sentences
from vaultkit.text.values import as_date
from vaultkit.wiki.page import Page
from vaultkit.wiki.snapshot import Snapshot

TAG = "daily-log"
_OPENING = re.compile(
    r"^(?:[-*+]|\d+[.)])?\s*(?:\[[ xX]\]\s*)?(?:\W{0,2}\d\d?:\d\d(?: ?[aApP][mM])?\W{0,3}\s+(?:[-–—]\s+)?)?"
)


class Log(NamedTuple):
    """`path` is its source page; empty for a log that is not filed."""

    day: datetime.date
    path: str
    text: str


def day_in(*names: str) -> datetime.date | None:
    found = (re.search(r"\d{4}[-_.]\d\d[-_.]\d\d", name) for name in names)
    return next((day for each in found if each and (day := as_date(each[0].replace("_", "-")))), None)


def log_of(snapshot: Snapshot, page: Page) -> Log:
    day = day_in(page.source_file, page.title) or min(page.dates, default=datetime.date.today())
    return Log(day, page.path, snapshot.source_text(page) or "")


def unfiled_log(text: str, *names: str) -> Log:
    return Log(day_in(*names) or datetime.date.today(), "", text)


def filed_logs(snapshot: Snapshot) -> list[Log]:
    """The sources that are tagged as logs, or whose file is named for a day and nothing else. Oldest first."""
    pages = (page for page in snapshot.pages() if page.source_file and page.status not in ("superseded", "retired"))
    named = re.compile(r"(?:.*/)?(?:(?:daily|log|journal)[-_ ])*\d{4}[-_.]\d\d[-_.]\d\d(?:-\d+)?\.\w+")
    logs = (log_of(snapshot, page) for page in pages if TAG in page.tags or named.fullmatch(page.source_file))
    return sorted(logs, key=lambda log: (log.day, len(log.path), log.path))


def events(text: str) -> list[str]:
    """Each bullet, and each sentence of the prose, without its bullet and its time of day."""
    found = []
    for block in outline(text):
        written = text[block.start : block.end]
        if block.kind == "item" and len(written) <= 400:
            found += re.split(r"\n(?=\s+(?:[-*+]|\d+[.)]) )", written)
        elif block.kind not in ("heading", "code"):
            lines = re.split(r"\n(?=\W{0,2}\d\d?:\d\d)", written)
            found += [line[start:end] for line in lines for start, end in sentences(line)]
    said = (_OPENING.sub("", on_one_line(event)) for event in found)
    return list(dict.fromkeys(event for event in said if 8 <= len(event) <= 600))
