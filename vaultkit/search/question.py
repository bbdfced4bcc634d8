"""A question as weighted terms."""

import math
import re
from typing import NamedTuple

from vaultkit.text import terms as analysis
from vaultkit.wiki.cache import Cache, Statistics

# They rank like any word, but a page need not hold them to be an answer.
_FRAMING = frozenset(
    """use used uses using know known tell say says said mean means happen happened work works get got make made
    many much kind type thing things best good way need find show explain describe remember decide decided""".split()
)


class Term(NamedTuple):
    """One word of the question. `forms` are its stems in the vault's languages.

    `rarity` is what a match is worth; `need` is how much it matters that an answer holds it.
    """

    word: str
    forms: tuple[str, ...]
    frequency: int
    rarity: float
    need: float

    def count(self, terms: str) -> int:
        return sum(terms.count(f" {form} ") for form in self.forms)


def rarity(frequency: int, total: int) -> float:
    return math.log(1 + (max(total, frequency) - frequency + 0.5) / (frequency + 0.5))


def parse(text: str, cache: Cache, statistics: Statistics) -> list[Term]:
    language = _language(text, statistics.languages)
    names = {word for found in re.findall(r"(?<=\w )[A-Z]\w+", text) for word, _ in analysis.words(found)}
    needs: dict[str, float] = {}
    for word, parts in analysis.words(text):
        if not word:
            # Many pairs in an unspaced sentence straddle two words, and no page will hold those.
            needs |= dict.fromkeys(parts, -1.0)
            continue
        needs |= {part: 1 / len(parts) for part in parts if part not in needs}
        needs[word] = (
            0.0 if parts else 2.0 if word in names and language != "german" else 0.3 if word in _FRAMING else 1.0
        )
    content = {word: need for word, need in needs.items() if not analysis.is_stop_word(word, language)}
    terms: dict[tuple[str, ...], Term] = {}
    for word, need in list((content or needs).items())[:64]:
        forms = tuple(sorted({analysis.stem(word, each) for each in statistics.languages}))
        frequency = cache.frequency(forms) or cache.frequency(forms, "line_words")
        need = need if need >= 0 else 1.0 if frequency else 0.2
        terms[forms] = Term(word, forms, frequency, rarity(frequency, statistics.documents), need)
    return list(terms.values())


def _language(text: str, languages: list[str]) -> str:
    """Among English and the vault's languages, the one that explains most of the question's small words."""
    words = [word for word, _ in analysis.words(text) if word]
    return max([*languages, "english"], key=lambda each: sum(analysis.is_stop_word(word, each) for word in words))
