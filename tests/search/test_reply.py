import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit import ops
from vaultkit.search.reply import Hit, Passage, QueryResult, as_markdown, fit
from vaultkit.text.sentences import tokens

TEXTS = st.builds(lambda word, times: word * times, st.sampled_from(["word ", "缓存", '"\n']), st.integers(1, 150))
PASSAGES = st.lists(st.builds(Passage, TEXTS, st.integers(1, 999), st.just("raw/a.md")), max_size=3)
HITS = st.lists(st.builds(Hit, TEXTS, TEXTS, st.just(1.5), PASSAGES, summary=TEXTS), max_size=5)


@given(HITS, st.integers(50, 120) | st.integers(50, 3000), st.none() | TEXTS, st.sampled_from([repr, as_markdown]))
def test_any_result_fits_and_accounts_for_every_page(hits, budget, note, render):
    result = fit(QueryResult(hits, [], complete=not note, note=note, unknown=("x" * 30,) * 5), budget, render)
    assert tokens(render(result) + "\n") == result.tokens <= budget
    assert len(result.hits) + result.more == len(hits)
    assert bool(result.note) == bool(note)


def test_what_is_left_out_is_named():
    passages = [Passage("short", 1, "a.md"), Passage("long " * 100, 2, "a.md")]
    whole = QueryResult([Hit("a", "A", 2, passages), Hit("b", "B", 1, passages[1:])], [])
    assert as_markdown(fit(whole, 60, as_markdown)) == (
        "## A [[a]]\nL1: short\n\nLeft out: 1 page (b), 1 passage. Raise the budget or the limit for more."
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_the_budget_holds_on_what_is_printed(folder, flags, encoding):
    for n in range(8):
        folder.write(f"{n}.md", "Otters " + "выдра \x1b\x1b " * 15)
    ops.reindex(vault=folder.root)
    printed = folder.run("query", "otters", "--budget", 500, *flags, env={"PYTHONIOENCODING": encoding}).stdout
    assert 200 < tokens(printed) <= 500
    if flags:
        result = json.loads(printed)
        assert result["tokens"] == tokens(printed) and result["skipped"]
    else:
        assert "Left out: " in printed and "\x1b" not in printed
