import pytest

from vaultkit.wiki.parse_schema import parse_schema
from vaultkit.wiki.schema import Schema, layout_of

SCHEMA = """# Schema
## Hard rules
- Be brief.

```yaml
max_words: 100
cite_claims: yes
```
## 2. Page Kinds
- `decision` in `wiki/choices/<slug>.md`
- `entity`, a thing
## Scope
Caches.
## Entity types
* `Person` such as `ada`
"""


def test_sections_are_found_by_heading_however_the_file_was_saved():
    schema = parse_schema(SCHEMA.encode())
    assert (schema.format, schema.scope, schema.entity_types, schema.flaws) == (1, "Caches.", ("person",), ())
    assert (schema.rules.max_words, schema.rules.cite_claims, schema.prose_rules) == (100, True, ("Be brief.",))
    assert parse_schema(("\ufeff" + SCHEMA.replace("\n", "\r\n")).encode()) == schema
    layout = layout_of(schema, [], has_wiki_folder=True)
    assert [layout.kind_at(f"wiki/{name}/x.md") for name in ("choices/old", "entities", "misc")] == [
        "decision",
        "entity",
        "",
    ]


@pytest.mark.parametrize("rule", ["max_word: 1", "max_words: many", "require: [a]", "forbid: {a: b}"])
def test_a_bad_rule_is_a_flaw_and_the_others_hold(rule):
    schema = parse_schema(SCHEMA.replace("max_words: 100", rule).encode())
    assert [(flaw.line, flaw.key) for flaw in schema.flaws] == [(5, rule.partition(":")[0])]
    assert schema.rules.cite_claims


@pytest.mark.parametrize("front", ["pages: ../out", "index: raw/index.md", "log: .git/log.md", "format: one"])
def test_a_bad_setting_is_a_flaw_and_is_not_used(front):
    schema = parse_schema(f"---\n{front}\n---\n".encode())
    assert len(schema.flaws) == 1
    assert schema._replace(flaws=()) == parse_schema(b"# Schema\n")


def test_a_schema_in_another_encoding_does_not_pass_for_an_empty_one():
    assert "not UTF-8" in parse_schema(SCHEMA.encode("utf-16")).flaws[0].message


def test_each_top_folder_may_have_its_own_index():
    layout = layout_of(Schema(), ["en/index.md", "ru/index.md", "ru/books/index.md"], has_wiki_folder=False)
    assert (layout.indexes, layout.index_for("ru/books/x.md")) == (("en/index.md", "ru/index.md"), "ru/index.md")
    assert [layout.role(path) for path in ("ru/x.md", "raw/x.md", ".trash/x.md")] == ["page", "raw", "other"]
