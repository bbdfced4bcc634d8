"""The shapes that a frontmatter value takes: one string, a list of strings, a date."""

import datetime
import re
from typing import Any


def as_read(value: Any) -> Any:
    """A value as it will read back from frontmatter, where every scalar is a string."""
    if isinstance(value, dict):
        return {str(key): as_read(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_read(item) for item in value]
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def as_text(value: Any) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value.strip() if isinstance(value, str) else ""


def as_list(value: Any) -> list[str]:
    """A list's strings. A lone string is a list that was written with commas."""
    if isinstance(value, str):
        value = [value] if "[[" in value else value.split(",")
    if not isinstance(value, list):
        return []
    return [item.strip() for item in value if isinstance(item, str) and item.strip()]


def as_date(value: Any) -> datetime.date | None:
    """A date that starts with its year, or is written `25.12.2026`. Other orders are ambiguous."""
    text = as_text(value)
    if found := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d\d?)\.(\d\d?)\.(\d{4})", text):
        year, month, day = found.group(1, 2, 3) if found[1] else found.group(6, 5, 4)
        try:
            return datetime.date(int(year), int(month), int(day))
        except ValueError:
            return None
    return None
