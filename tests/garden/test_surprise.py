import json

import pytest
from garden.scripted import scripted
from support import run

from vaultkit import ops
from vaultkit.errors import ModelError
from vaultkit.garden.logs import events


def file_day(vault, day, text):
    log = vault.root.parent / f"2026-03-{day:02}.md"
    log.write_text(text, encoding="utf-8")
    ops.ingest(log, vault=vault.root)
    return log


def scores(vault, text):
    log = vault.root.parent / "2026-03-20.md"
    log.write_bytes(text if isinstance(text, bytes) else text.encode())
    return {event.text: event.score for event in ops.surprise(log, vault=vault.root).events}


LOG = """---
mood: fine
---
# Monday

- 09:30 Standup with the team
- [x] **10:00-10:30** - Reviewed the invoice
  export
  - Nested note on it
1. Paid the rent. Called the bank.

3.5 hours of meetings
Walked the dog

A paragraph that an editor has wrapped at some width runs
on to the next line. It has two sentences.

```
git push --force
```
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_events_are_bullets_lines_and_sentences(newline):
    assert events(LOG.replace("\n", newline)) == [
        "Standup with the team",
        "Reviewed the invoice export",
        "Nested note on it",
        "Paid the rent.",
        "Called the bank.",
        "3.5 hours of meetings",
        "Walked the dog",
        "A paragraph that an editor has wrapped at some width runs on to the next line.",
        "It has two sentences.",
    ]


def test_no_word_of_a_very_long_sentence_is_left_out():
    text = " ".join(f"word{n}" for n in range(300))
    assert " ".join(events(text)) == text


def test_routine_is_below_the_new_and_the_new_below_a_change(vault):
    file_day(vault, 2, "- Ran 5 km before work\n- Prefers tabs over spaces\n")
    text = "- Ran 8 km before work\n- Repaired the leaking kitchen tap alone\n- Prefers spaces over tabs\n"
    before = vault.files()

    assert list(scores(vault, text).values()) == [0, 0.6, 0.9]
    assert scores(vault, b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()) == scores(vault, text)
    assert vault.files() == before


def test_what_a_page_says_is_no_news_and_its_denial_is(vault):
    vault.write("wiki/concepts/backups.md", "# Backups\n\nThe backups are encrypted at rest.\n")
    found = scores(vault, "- The backups are encrypted at rest\n- The backups are not encrypted at rest\n")
    assert list(found.values()) == [0, 0.9]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Would like updates in chat rather than email", True),
        ("Reports go out as Markdown starting Monday", True),
        ("Doesn’t read the digest any more.", True),
        ("Couldn't find any more bugs", False),
        ("Never got round to the laundry", False),
        ("Opened the preferences dialog", False),
        ("Decided on pizza for dinner", False),
    ],
)
def test_the_words_of_a_change_count_only_in_that_sense(vault, text, kept):
    file_day(vault, 2, "- Prefers email for updates\n")
    assert (scores(vault, text)[text] >= 0.7) is kept


def test_an_errand_does_not_depart_from_another_wish_of_the_same_person(vault):
    file_day(vault, 2, "- User wants a daily digest at 8\n")
    errand, change = scores(vault, "- User wants a reminder\n- User wants a daily digest at 6\n").values()
    assert errand < 0.7 <= change


def test_going_back_to_an_old_preference_is_a_change(vault):
    file_day(vault, 2, "- Prefers tabs over spaces\n")
    file_day(vault, 3, "- Prefers spaces over tabs\n")
    assert scores(vault, "- Prefers tabs over spaces\n") == {"Prefers tabs over spaces": 0.9}


def test_a_filed_log_is_not_compared_with_itself_or_with_later_days(vault):
    file_day(vault, 2, "- Standup with the team\n")
    log = file_day(vault, 3, "- Repaired the leaking kitchen tap alone\n")
    file_day(vault, 4, "- Repaired the leaking kitchen tap alone, again\n")

    result = json.loads(run("garden", "surprise", log, "--json", "--vault", vault.root).stdout)

    assert (result["method"], result["events"][0]["score"]) == ("lexical novelty", 0.6)


def test_a_model_predicts_before_it_sees_the_day(vault):
    file_day(vault, 2, "- Standup with the team\n")
    log = file_day(vault, 3, "- Adopted a greyhound\n")
    claim = {"text": "A greyhound was adopted.", "quote": "Adopted a greyhound", "source": "sources/2026-03-03"}
    vault.apply({"page": "concepts/dog", "title": "Dog", "summary": "The greyhound lives here", "claims": [claim]})
    answers = [{"expected": ["A standup"]}, {"scores": [{"number": 1, "surprise": 0.95, "reason": "Unforeseen"}]}]

    with scripted(answers) as server:
        result = ops.surprise(log, vault=vault.root)

    assert (result.method, result.events[0].score, result.usage.requests) == ("prediction error", 0.95, 2)
    assert "Standup" in server.requests[0]
    assert [request.count("greyhound") for request in server.requests] == [0, 1]


def test_an_event_left_without_a_score_is_an_error(vault):
    log = file_day(vault, 3, "- Adopted a greyhound\n")
    with scripted([{"expected": []}, {"scores": []}]), pytest.raises(ModelError, match="1 of 1 events"):
        ops.surprise(log, vault=vault.root)
