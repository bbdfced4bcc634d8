from vaultkit.sources import outline

README = """# Tool

[![Build passing](https://example.org/b.svg)](https://example.org)

.. image:: https://example.org/v.svg?
   :target: https://example.org/

Thanks go to all of our sponsors.

[Tool](https://example.org) is a parser for logs. It reads 40 formats.

```
This sentence is only code.
```
"""


def test_badges_and_code_are_not_prose_and_the_lead_says_what_the_thing_is():
    thanks, *rest = found = outline.prose_sentences(README)
    assert thanks == "Thanks go to all of our sponsors."
    assert rest == ["[Tool](https://example.org) is a parser for logs.", "It reads 40 formats."]
    assert outline.lead(found, "tool") == rest
    assert outline.lead(found, "Other")[0] == thanks


def test_key_passages_prefer_the_subject_to_a_pointer():
    text = "See [the cache size notes](https://example.org) now. The cache size is fixed. Birds sing at dawn."
    assert outline.key_passages(text, outline.prose_sentences(text), 1) == {"The cache size is fixed.": None}


def test_the_colour_codes_of_a_pasted_log_are_not_prose():
    assert outline.prose_sentences("\x1b[32mAll of the tests passed.\x1b[0m") == ["All of the tests passed."]


def test_an_unmarked_heading_is_no_part_of_the_sentence_under_it():
    text = "3. Caches and their sizes\n3.1. Overview\nThe cache keeps each thumbnail for one week.\n"
    text += "\nTable of Contents\nThe cache keeps each thumbnail for one week.\n"
    assert outline.prose_sentences(text) == ["The cache keeps each thumbnail for one week."]


def test_a_wrapped_sentence_keeps_its_first_line():
    text = "It is small. We never use\nSQLite for the queue, since the workers run on several machines.\n"
    text += "Nobody on the team expects that\nRedis will keep the jobs safe.\n"
    assert [each.split()[0] for each in outline.prose_sentences(text)] == ["We", "Nobody"]


def test_a_table_of_contents_is_not_prose():
    text = "1 About this manual . . . . 3\n\nStart by reading this page.\n"
    assert outline.prose_sentences(text) == ["Start by reading this page."]
