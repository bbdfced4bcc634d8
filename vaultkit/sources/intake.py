"""From a path or from bytes to a `Source`, by way of the right reader."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from vaultkit import config
from vaultkit.errors import NotFound, Refused
from vaultkit.sources import plain, secrets
from vaultkit.sources.source import Source

READERS: dict[str, Callable[[bytes], Source]] = {
    ".md": plain.read_markdown,
    ".markdown": plain.read_markdown,
}


def from_file(file: Path) -> Source:
    if not file.is_file():
        raise NotFound(f"There is no file at {file}." if not file.exists() else f"{file} is not a file.")
    _check_size(file.name, file.stat().st_size)
    suffix = file.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,10}", file.suffix) else ""
    return from_bytes(file.read_bytes(), file.stem if suffix else file.name, suffix or ".txt")


def from_bytes(data: bytes, name: str = "", suffix: str = ".md") -> Source:
    label = name + suffix if name else "The text"
    _check_size(label, len(data))
    try:
        source = READERS.get(suffix, plain.read_text)(data)
    except Refused as refusal:
        raise Refused(f"{label} cannot be read: {refusal.message}") from None
    if not source.text.strip():
        raise Refused(f"{label} is empty, so there is nothing to file.")
    return replace(source, name=name, suffix=suffix)


def redacted(source: Source, allowed: Collection[str]) -> Source:
    """The source with its secrets masked."""
    if not any(secrets.find(source.text, allowed)):
        return source
    return from_bytes(secrets.redact(source.data.decode(), allowed).encode(), source.name, source.suffix)


def _check_size(label: str, size: int) -> None:
    if size > config.MAX_SOURCE_BYTES:
        raise Refused(f"{label} is larger than the limit of 100 MB for a source.")
