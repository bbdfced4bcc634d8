"""What the index says: the pages whose lines match a question."""

from collections.abc import Iterator

from vaultkit.search.question import Question
from vaultkit.text import inline
from vaultkit.text.names import page_name
from vaultkit.text.records import Link
from vaultkit.wiki.cache import Cache
from vaultkit.wiki.digest import searchable
from vaultkit.wiki.snapshot import Snapshot

_LINES = 60
_LEAST = 0.2


def picks(snapshot: Snapshot, cache: Cache, question: Question, limit: int) -> list[str]:
    """The pages worth opening on the word of the index alone, best first. There may be more than `limit`."""
    known, forms = question.known, question.probes
    worth: dict[str, float] = {}
    for path, line in listed(snapshot, cache, forms, max(_LINES, 3 * limit)) if forms else ():
        worth[path] = max(worth.get(path, 0), sum(term.rarity for term in known if term.count(line)))
    least = _LEAST * max(worth.values(), default=0)
    return sorted((path for path in worth if worth[path] >= least), key=lambda path: -worth[path])


def listed(snapshot: Snapshot, cache: Cache, forms: list[str], limit: int) -> Iterator[tuple[str, str]]:
    """The pages whose index lines match best, each with the terms that describe it.

    A line describes the first page that it links to. Any other link on it has only its own words.
    """
    for index, line, terms in cache.search_lines(forms, limit):
        links = (each for each in inline.scan(line) if isinstance(each, Link))
        pages = [(path, link) for link in links if (path := snapshot.target(link, index)) and snapshot.is_page(path)]
        yield from ((path, terms) for path, _ in pages[:1])
        for path, link in pages[1:]:
            words = f"{page_name(path).rpartition('/')[2]} {link.label}"
            own = f" {searchable(words, cache.language(index))} "
            if any(f" {form} " in own for form in forms):
                yield path, own
