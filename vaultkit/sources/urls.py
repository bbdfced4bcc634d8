"""Recognise a URL or an arXiv ID, and make a URL fit to keep."""

import re

_CREDENTIAL = re.compile(
    r"(?i)(?:[\w-]*(?:token|secret|password|passwd|signature|credential|api[-_]?key|access[-_]?key\w*)"
    r"|key|sig|auth|pwd|x-amz-[\w-]+)="
)
_ARXIV = re.compile(
    r"(?i)(?:arxiv:\s*|(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/)?"
    r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(v\d+)?(?:\.pdf)?/?"
)


def is_url(given: str) -> bool:
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+]+://", given))


def arxiv_id(given: str) -> tuple[str, str] | None:
    """A paper's ID, and its version if one is named."""
    found = _ARXIV.fullmatch(given.strip())
    return (found[1], found[2] or "") if found and ("arxiv" in given.lower() or not given.endswith(".pdf")) else None


def public_form(url: str) -> str:
    """Without a user name and password, credentials in the query, or a fragment."""
    address, _, query = re.sub(r"(?<=://)[^/]*@", "", url.strip(), count=1).partition("#")[0].partition("?")
    kept = [pair for pair in query.split("&") if pair and not _CREDENTIAL.match(pair)]
    return f"{address}?{'&'.join(kept)}" if kept else address
