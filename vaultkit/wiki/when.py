"""A moment as people name it: a date, a span back from now, an operation or an archive."""

import datetime
import re

from vaultkit.errors import NotFound, UsageError
from vaultkit.store.git import Repository
from vaultkit.text.names import slug
from vaultkit.text.values import as_date
from vaultkit.wiki import history

_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800, "mo": 2_592_000, "y": 31_536_000}
_SPAN = re.compile(r"(\d{1,4})[ .]?(mo|m|h|d|w|y)(?:nth|in|inute|our|ay|eek|ear)?s?(?:[ .]ago)?")
_FORMS = "2026-12-25, 2026-12-25T14:30, yesterday or 3d"


def moment(given: str, end_of_day: bool = False) -> datetime.datetime:
    """A day is its start in local time, or with `end_of_day`, its end."""
    text, today = given.strip().lower(), datetime.date.today()
    if span := _SPAN.fullmatch(text):
        return datetime.datetime.now().astimezone() - datetime.timedelta(seconds=int(span[1]) * _SECONDS[span[2]])
    named = {"today": today, "yesterday": today - datetime.timedelta(1)}
    day = named.get(text, as_date(text)) if len(text) <= len("2026-12-25") else None
    try:
        if day:
            return datetime.datetime.combine(day, datetime.time.max if end_of_day else datetime.time.min).astimezone()
        return datetime.datetime.fromisoformat(given.strip()).astimezone()
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"`{given}` is not a time. Write it as {_FORMS}.") from None


def commit_at(repository: Repository, given: str) -> str:
    """The commit that an archive, an operation or a time stands for."""
    listed = repository.text(
        "for-each-ref", "--sort=taggerdate", "--format=%(refname:lstrip=2)", f"refs/tags/{history.ARCHIVE_TAGS}"
    )
    name = re.escape(slug(given.removeprefix(history.ARCHIVE_TAGS)))
    tags = re.findall(rf"(?m)^{history.ARCHIVE_TAGS}{name}(?:-\d{{8}}(?:-\d+)?)?$", listed)
    if tags:
        return str(repository.revision(f"refs/tags/{tags[-1]}"))
    try:
        until = moment(given, end_of_day=True)
    except UsageError:
        try:
            return history.operation(repository, given).commit
        except NotFound:
            raise UsageError(f"`{given}` is no archive, no operation and no time such as {_FORMS}.") from None
    commit = repository.text("rev-list", "-1", f"--min-age={max(1, int(until.timestamp()))}", "HEAD")
    if not commit:
        raise NotFound(f"The vault's history starts after {given}.")
    return commit
