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
    assert outline.key_passages(text, outline.prose_sentences(text), 1) == ["The cache size is fixed."]


def test_the_colour_codes_of_a_pasted_log_are_not_prose():
    assert outline.prose_sentences("\x1b[32mAll of the tests passed.\x1b[0m") == ["All of the tests passed."]
