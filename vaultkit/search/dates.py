"""The days that a question speaks of, and how well a page's date fits them."""

import datetime
import re
from typing import NamedTuple

_MONTHS = [
    "jan(?:uary?)?|январ[ьяе]",
    "feb(?:ruary?)?|феврал[ьяе]",
    "mar(?:ch)?|märz|март[ае]?",
    "apr(?:il)?|апрел[ьяе]",
    "ma[yi]|ма[йяе]",
    "jun[ei]?|июн[ьяе]",
    "jul[yi]?|июл[ьяе]",
    "aug(?:ust)?|август[ае]?",
    "sep(?:t|tember)?|сентябр[ьяе]",
    "o[ck]t(?:ober)?|октябр[ьяе]",
    "nov(?:ember)?|ноябр[ьяе]",
    "de[cz](?:ember)?|декабр[ьяе]",
]
_DAYS_BACK = {"today": 0, "yesterday": 1, "this week": 6, "last week": 13, "this month": 30, "last month": 61}
# What happened on a day is often written down some days later.
_REPORTED_WITHIN = 10


class Period(NamedTuple):
    """`any_year` is for a month named without its year."""

    first: datetime.date
    last: datetime.date
    any_year: bool = False

    def fit(self, day: datetime.date) -> float:
        """1 within the period, fading over the days after it."""
        if self.any_year:
            day = datetime.date(self.first.year, day.month, min(day.day, 28))
        late = (day - self.last).days
        return 0.0 if day < self.first else 1.0 if late <= 0 else max(0.0, 0.7 * (1 - late / _REPORTED_WITHIN))


def periods(question: str) -> list[Period]:
    text, today = question.lower(), datetime.date.today()
    found = [Period(today - datetime.timedelta(back), today) for words, back in _DAYS_BACK.items() if words in text]
    dates: list[tuple[str, int, str]] = []
    if re.search(r"\d{4}", text):
        dates += [
            (y, int(m), d) for y, m, d in re.findall(r"(?<!\d)(\d{4})[-/年](\d\d?)(?:[-/月](\d\d?))?(?!\d)", text)
        ]
        dates += [(y, int(m), d) for d, m, y in re.findall(r"\b(\d\d?)\.(\d\d?)\.(\d{4})\b", text)]
    words = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b| of\b", "", text))
    for at, word in enumerate(words):
        before, after = words[max(0, at - 1) : at], [*words[at + 1 : at + 3], "", ""]
        # "May" and "march" are also verbs.
        if not (
            after[0].isdecimal() or (before and (before[0].isdecimal() or before[0] in ("in", "during", "im", "в")))
        ):
            continue
        month = next((n for n, names in enumerate(_MONTHS, 1) if len(word) > 2 and re.fullmatch(names, word)), None)
        if month:
            day = next((each for each in (*before, after[0]) if each.isdecimal() and len(each) <= 2), "")
            year = next((each for each in after[:2] if each.isdecimal() and len(each) == 4), "")
            dates.append((year, month, day))
    return found + [period for date in dates if (period := _period(*date))]


def is_date_word(word: str) -> bool:
    """Whether a word can be part of how a question names a period."""
    relative = any(word in words.split() for words in _DAYS_BACK)
    return relative or bool(re.fullmatch("|".join([r"\d{1,4}(?:st|nd|rd|th)?", *_MONTHS]), word))


def _period(year: str, month: int, day: str) -> Period | None:
    try:
        first = datetime.date(int(year or 2000), month, int(day or 1))
        last = first if day else (first + datetime.timedelta(31)).replace(day=1) - datetime.timedelta(1)
    except (ValueError, OverflowError):
        return None
    return Period(first, last, any_year=not year)
