"""Sources that come from a URL, or from arXiv."""

import html
import mimetypes
import re
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from vaultkit.sources import intake, urls
from vaultkit.sources.fetch import fetch
from vaultkit.sources.source import Source
from vaultkit.store import settings

ARXIV = "https://arxiv.org"
_SAYS_LITTLE = ("", "text/plain", "application/octet-stream")


def from_web(given: str, allow_private: bool) -> Source:
    allow_private = allow_private or settings.section("fetch", {"allow_private": False})["allow_private"]
    if paper := urls.arxiv_id(given):
        return _from_arxiv(*paper, allow_private)
    data, media_type, final = fetch(given, allow_private)
    url, place = urls.public_form(given), urlsplit(urls.public_form(final))
    path = PurePosixPath(unquote(place.path))
    by_type = {"text/markdown": ".md", "application/xhtml+xml": ".html"}.get(media_type) or mimetypes.guess_extension(
        media_type
    )
    by_name = path.suffix.lower() if path.suffix.lower() in intake.READERS else None
    suffix = (by_name if media_type in _SAYS_LITTLE else by_type or by_name) or ".txt"
    name = path.stem if by_name else path.name
    source = intake.from_bytes(data, name or place.hostname or "page", suffix, label=url)
    return replace(source, url=url, origin=url, type="url" if source.type == "note" else source.type)


def _from_arxiv(paper: str, version: str, allow_private: bool) -> Source:
    """The PDF, with the title, authors and date from its abstract page; a PDF's own are rarely filled in."""
    page = fetch(f"{ARXIV}/abs/{paper}{version}", allow_private).data.decode(errors="replace")

    def cited(name: str) -> list[str]:
        return [html.unescape(value) for value in re.findall(rf'<meta name="citation_{name}" content="([^"]*)"', page)]

    data = fetch(f"{ARXIV}/pdf/{paper}{version}", allow_private).data
    source = intake.from_bytes(data, f"arxiv-{paper}{version}", ".pdf")
    authors = ", ".join(" ".join(reversed(author.split(", "))) for author in cited("author"))
    return replace(
        source,
        title="".join(cited("title")[:1]) or source.title,
        author=authors or source.author,
        date="".join(cited("date")[:1]) or source.date,
        url=f"{ARXIV}/abs/{paper}",
        origin=f"{ARXIV}/abs/{paper}",
    )
