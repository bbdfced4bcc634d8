"""A question as weighted terms."""

import itertools
import math
import re
from typing import NamedTuple

from vaultkit.search import dates
from vaultkit.text import terms as analysis
from vaultkit.wiki.cache import Cache, Statistics

# They rank like any word, but a page need not hold them to be an answer.
_FRAMING = frozenset(
    """use used uses using know known tell say says said mean means happen happened work works get got make made
    many much kind type thing things best good way need find show explain describe remember decide decided
    kinds types sort likely might mention mentioned
    funktioniert funktionieren bedeutet gibt gilt gelten erklare passiert verwendet
    работает работают такое значит означает объясни расскажи используется нужен нужна нужно""".split()
)
# Spellings of one English word that the stemmer keeps apart: colour, organise, licence, centre, accuracy.
_ENDINGS = [("our", "or"), ("is", "iz"), ("ys", "yz"), ("enc", "ens"), ("tre", "ter"), ("acy", "ate")]
_TAILS = ("", "s", "e", "es", "ed", "ing", "ation", "ations")
# A question asks "did she write", and the page says "she wrote".
_IRREGULAR = [
    family.split("/")
    for family in """become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought
    catch/caught choose/chose/chosen come/came draw/drew/drawn drive/drove/driven eat/ate/eaten fall/fell/fallen
    feel/felt fight/fought find/found fly/flew/flown forget/forgot/forgotten get/got give/gave/given go/went/gone
    grow/grew/grown hear/heard hold/held keep/kept know/knew/known lead/led leave/left lose/lost make/made meet/met
    pay/paid ride/rode rise/rose/risen run/ran say/said see/saw/seen sell/sold send/sent show/shown sing/sang/sung
    speak/spoke/spoken spend/spent stand/stood take/took/taken teach/taught tell/told think/thought
    throw/threw/thrown wear/wore/worn win/won write/wrote/written child/children person/people
    woman/women man/men index/indices""".split()
]
_WORDS = 64
_PROBED = 4000
_GUESS = 0.7
_DATE_NEED = 0.9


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


class Question(NamedTuple):
    """`known` are the terms that the vault holds; `probes`, the forms by which to look for candidates."""

    text: str
    terms: list[Term]
    known: list[Term]
    probes: list[str]
    need: float
    every_form: frozenset[str]

    def names(self, name: str) -> bool:
        """Whether the question holds every word of a title or alias, small words too."""
        return self.every_form.issuperset(name.split())


def rarity(frequency: int, total: int) -> float:
    return math.log(1 + (max(total, frequency) - frequency + 0.5) / (frequency + 0.5))


def parse(text: str, cache: Cache, statistics: Statistics) -> Question:
    language, languages = _language(text, statistics.languages), statistics.languages
    needs = _needs(text, language)
    content = {word: need for word, need in needs.items() if not analysis.is_stop_word(word, language)}
    if dates.periods(text):
        # A date is one thing to ask for, in however many words, and a page can meet it without holding them.
        date_words = [word for word in content if dates.is_date_word(word)]
        content |= {word: _DATE_NEED / len(date_words) for word in date_words}
    terms: dict[tuple[str, ...], Term] = {}
    for word, need in list((content or needs).items())[:_WORDS]:
        forms = _forms(word, languages)
        frequency, worth = cache.frequency(forms) or cache.frequency(forms, "line_words"), 1.0
        if not frequency and need >= 1 and (near := _near_names(word, forms, cache)):
            forms, frequency, worth = near, cache.frequency(near), _GUESS
        worth *= 0.4 if word in _FRAMING else 1
        need = need if need >= 0 else 1.0 if frequency else 0.2
        terms[forms] = Term(word, forms, frequency, worth * rarity(frequency, statistics.documents), need)
    known = sorted((term for term in terms.values() if term.frequency), key=lambda term: term.frequency)
    # Commoner words still count in the scores, but ranking every page that holds one is slow.
    probing = [
        term for n, term in enumerate(known) if n == 0 or sum(each.frequency for each in known[: n + 1]) <= _PROBED
    ]
    every_form = {form for word in needs for form in _forms(word, languages)}.union(*terms)
    probes = [form for term in probing for form in term.forms]
    return Question(
        text, list(terms.values()), known, probes, sum(t.need for t in terms.values()), frozenset(every_form)
    )


def _needs(text: str, language: str) -> dict[str, float]:
    """Each word, with how much an answer needs it. Below zero, that depends on whether the vault has it."""
    names = {word for found in re.findall(r"(?<=\w )[A-Z]\w+", text) for word, _ in analysis.words(found)}
    needs: dict[str, float] = {}
    for word, parts in analysis.words(text):
        if not word:
            # Many pairs in an unspaced sentence straddle two words, and no page will hold those.
            needs |= dict.fromkeys(parts, -1.0)
            continue
        needs |= {part: 1 / len(parts) for part in parts if part not in needs}
        is_name = word in names and language != "german"
        needs[word] = 0.0 if parts else 2.0 if is_name else 0.3 if word in _FRAMING else 1.0
    return needs


def _forms(word: str, languages: list[str]) -> tuple[str, ...]:
    forms = {analysis.stem(word, language) for language in languages}
    if "english" in languages:
        forms.update(analysis.stem(each, "english") for family in _IRREGULAR if word in family for each in family)
    if len(word) > 5 and "english" in languages:
        for pair in _ENDINGS:
            for one, other in (pair, pair[::-1]):
                head, found, tail = word.rpartition(one)
                if found and len(head) > 2 and tail in _TAILS:
                    forms.add(analysis.stem(head + other + tail, "english"))
    return tuple(sorted(forms))


def _near_names(word: str, forms: tuple[str, ...], cache: Cache) -> tuple[str, ...]:
    """For a word that the vault lacks: the words of titles and aliases that it starts, or nearly spells."""
    if len(word) < 4 or not word.isalpha():
        return ()
    import difflib

    names = cache.name_words(word[0])

    # The list outlives renamed and deleted pages, whose words must not crowd out or stand in for the others.
    def in_use(name: str) -> bool:
        return cache.frequency([name], "words", "names") > 0

    near = list(itertools.islice(filter(in_use, (name for name in names if name.startswith(word))), 20))
    if not near and len(word) > 4:
        similar = [name for name in names if abs(len(name) - len(forms[0])) <= 2]
        for form in {word, *forms}:
            near += itertools.islice(filter(in_use, difflib.get_close_matches(form, similar, len(names) + 1, 0.83)), 3)
    return tuple(sorted(set(near)))


def _language(text: str, languages: list[str]) -> str:
    """Among English and the vault's languages, the one that explains most of the question's small words."""
    words = [word for word, _ in analysis.words(text) if word]
    return max([*languages, "english"], key=lambda each: sum(analysis.is_stop_word(word, each) for word in words))
