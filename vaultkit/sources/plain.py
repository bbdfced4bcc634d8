"""Plain text and Markdown."""

import re
from dataclasses import replace

from vaultkit.errors import Refused
from vaultkit.sources.source import Source
from vaultkit.text import frontmatter, inline
from vaultkit.text.quotes import source_text
from vaultkit.text.values import as_list, as_text


def read_text(data: bytes) -> Source:
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        raise Refused(f"it is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from None
    if "\0" in text:
        raise Refused("it is not text.")
    return Source(data, source_text(text), "note")


def read_markdown(data: bytes) -> Source:
    source = read_text(data)
    front = frontmatter.read(source.text)
    given = {key.lower(): value for key, value in front.values.items()}
    heading = re.match(r"\s*(?:#[ \t]+(.+)|(.+)\n=+$)", source.text[front.body_start :][:2000], re.MULTILINE)
    authors = given.get("author") or given.get("authors")
    url = as_text(given.get("url")) or as_text(given.get("source"))
    is_web = url.startswith(("http://", "https://"))
    return replace(
        source,
        type="article" if is_web else "note",
        title=as_text(given.get("title")) or (inline.plain(heading[1] or heading[2]).rstrip("# ") if heading else ""),
        author=inline.plain(as_text(authors) or ", ".join(as_list(authors))),
        date=as_text(given.get("published")) or as_text(given.get("date")),
        url=url if is_web else "",
    )
