import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit.text.merge import Conflict, merge

A, B, C = (f'[[wiki/sources/{name}]] ^[raw:"{name} says"]' for name in "abc")


def clean(base, ours, theirs, shape="page"):
    merged = merge(base, ours, theirs, shape)
    assert merged.conflicts == []
    return merged.text


def front(*lines):
    return "---\n" + "".join(f"{line}\n" for line in lines) + "---\n\n# Cache\n"


def listed(*lines):
    return "# Cache\n\n## Claims\n" + "".join(f"{line}\n" for line in lines)


def mark(kind="⚠ contradicted by", source="b", more=""):
    return f'  > {kind} [[wiki/sources/{source}]]:\n  > It is slow. ^[raw:"{source} says"]{more}'


def test_frontmatter_merges_by_key():
    merged = clean(front("a: 1", "b: 1", "c: 1"), front("a: 2  # mine", "b: 1", "c: 1"), front("a: 1", "b: 3", "d: 4"))
    assert merged == front("a: 2  # mine", "b: 3", "d: 4")


def test_lists_are_sets_however_they_are_written():
    merged = clean(front("tags: [x, y]"), front("tags: [x, y, mine]"), front("tags:", "  - y", "  - other"))
    assert merged == front("tags: [y, mine, other]")


def test_the_later_update_wins():
    base, early, late = (front(f"updatedAt: 2026-0{month}-01") for month in (1, 2, 3))
    assert clean(base, early, late) == clean(base, late, early) == late


def test_sections_merge_by_heading_even_when_moved():
    a, b = "\n## A\n\none\n", "\n## B\n\ntwo\n"
    merged = clean(f"# T\n{a}{b}", f"# T\n{a}\nmore\n{b}", f"# T\n{b}{a}")
    assert merged == f"# T\n{b}{a}\nmore\n"


def test_a_deleted_section_keeps_what_the_other_side_added_to_it():
    assert clean("# T\n\n## A\n- old\n", "# T\n", "# T\n\n## A\n- old\n- new\n") == "# T\n\n## A\n- new\n"


def test_claims_added_at_one_place_both_stay():
    old, mine, other = f"- Old. {A}", f"- Mine. {B}", f"- Other. {C}"
    assert clean(listed(old), listed(old, mine), listed(old, other)) == listed(old, mine, other)


def test_a_claims_citations_are_a_set():
    base, ours, theirs = (listed(f"- Fast. {cited}") for cited in (A, f"{A} {B}", C))
    assert clean(base, ours, theirs) == listed(f"- Fast. {B} {C}")


def test_a_reworded_claim_takes_the_other_sides_citation():
    merged = clean(listed(f"- Fast. {A}"), listed(f"- Very quick. {A}"), listed(f"- Fast. {A} {B}"))
    assert merged == listed(f"- Very quick. {A} {B}")


def test_a_claims_marks_are_a_set():
    claim, other = f"- Fast. {A}", mark(source="c").replace("slow", "idle")
    assert clean(listed(claim), listed(claim, mark()), listed(claim, other)) == listed(claim, mark(), other)


def test_a_marks_citations_are_a_set():
    claim = f"- Fast. {A}"
    merged = clean(listed(claim), listed(claim, mark()), listed(claim, mark(source="c")))
    assert merged == listed(claim, mark(more=f" {C}"))


def test_a_deleted_claim_hands_its_place_to_the_one_set_against_it():
    claim, other = f"- Fast. {A}", f"- Big. {C}"
    assert clean(listed(claim, other), listed(claim, mark(), other), listed(other)) == listed(
        f"- It is slow. {B}", other
    )


def test_prose_merges_by_paragraph():
    merged = clean("One cat.\n\nTwo dogs.\n", "One big cat.\n\nTwo dogs.\n", "One cat.\n\nTwo old dogs.\n")
    assert merged == "One big cat.\n\nTwo old dogs.\n"


def test_tables_merge_by_row():
    def table(*rows):
        return "| k | v |\n|---|---|\n" + "".join(f"| {row[0]} | {row[1]} |\n" for row in rows)

    assert clean(table("a1", "b1"), table("a2", "b1"), table("a1", "b3", "c4")) == table("a2", "b3", "c4")


def test_the_index_merges_by_page_and_stays_sorted():
    def index(names):
        return "# Index\n\n## Concepts\n" + "".join(f"- [[wiki/concepts/{name}]] — about\n" for name in names)

    assert clean(index("ae"), index("ade"), index("bce"), "index") == index("bcde")


def test_the_log_merges_by_entry_in_date_order():
    def log(*days):
        return "# Log\n" + "".join(f"\n## [2026-01-0{day}] ingest | T [manual]\n- op: op{day}\n" for day in days)

    assert clean(log(1), log(1, 2, 4), log(1, 3), "log") == log(1, 2, 3, 4)
    assert clean(log(1), log(4, 2, 1), log(3, 1), "log") == log(4, 3, 2, 1)


def test_state_merges_by_record():
    def records(names):
        return "".join(f'{{"id": "{name}"}}\n' for name in names)

    assert clean(records("ab"), records("abd"), records("bc"), "records") == records("bcd")


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("The limit is 5.\n", "The limit is 6.\n", "The limit is 7.\n"),
        tuple(listed(f"- The limit is {n}. {A}") for n in (5, 6, 7)),
        tuple(front(f"summary: The limit is {n}.") for n in (5, 6, 7)),
        tuple(f"# The limit is {n}.\n\nText.\n" for n in (5, 6, 7)),
        tuple(f"| k | v |\n|---|---|\n| a | The limit is {n}. |\n" for n in (5, 6, 7)),
        tuple(f"```\nThe limit is {n}.\n```\n" for n in (5, 6, 7)),
    ],
    ids=["prose", "claim", "field", "title", "row", "code"],
)
def test_a_conflict_keeps_both_versions_or_ours(base, ours, theirs):
    merged = merge(base, ours, theirs)
    callout = merged.text.partition("> [!conflict]")[2]
    assert len(merged.conflicts) == 1
    assert "is 6." in callout
    assert "is 7." in callout
    assert merge(base, ours, theirs, keep_both=False).text == ours


def test_a_rewrite_against_a_deletion_is_a_conflict():
    merged = merge("# T\n\nIt is five.\n", "# T\n", "# T\n\nIt is fifty.\n")
    assert merged.conflicts == [Conflict("", "It is fifty.")]
    assert "> (deleted)" in merged.text
    assert "> It is fifty." in merged.text


LINES = st.lists(st.tuples(st.sampled_from(["Notes", "Claims", "Related"]), st.integers(0, 9)), max_size=6)


def grown(sections, additions, label):
    """The sections with a new claim or paragraph at each of these places."""
    sections = {heading: list(lines) for heading, lines in sections.items()}
    for n, (heading, at) in enumerate(additions):
        line = f"Note {label}{n}x." if heading == "Notes" else f'- Fact {label}{n}x. [[sources/{label}]] ^[raw:"{n}"]'
        sections.setdefault(heading, []).insert(at, line)
    return sections


def spelled(sections):
    body = (f"\n## {name}\n" + ("\n\n" if name == "Notes" else "\n").join(ls) + "\n" for name, ls in sections.items())
    return front("kind: concept") + "".join(body)


def sides(first, second, third):
    base = grown({}, first, "a")
    return spelled(base), spelled(grown(base, second, "b")), spelled(grown(base, third, "c"))


@given(st.text("ab#->|`:[] \n", max_size=40), st.text("ab#->|`:[] \n", max_size=40))
def test_one_side_unchanged_gives_the_other(base, changed):
    assert clean(base, base, changed) == clean(base, changed, base) == clean(base, changed, changed) == changed


@given(LINES, LINES, LINES)
def test_every_added_line_is_there_once(first, second, third):
    base, ours, theirs = sides(first, second, third)
    merged = [line for line in clean(base, ours, theirs).splitlines() if line and line != "---"]
    assert sorted(merged) == sorted({*ours.splitlines(), *theirs.splitlines()} - {"", "---"})


@given(LINES, LINES, LINES)
def test_merging_from_after_to_before_removes_exactly_what_was_added(first, second, third):
    before = grown({}, first, "a")
    after = grown(before, second, "b")
    now = grown(after, third, "c")
    kept = {name: [line for line in lines if " b" not in line] for name, lines in now.items()}
    assert clean(spelled(after), spelled(now), spelled(before)) == spelled({k: v for k, v in kept.items() if v})


@given(LINES, LINES, LINES)
def test_crlf_and_a_byte_order_mark_change_nothing_and_ours_stay(first, second, third):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    base, ours, theirs = sides(first, second, third)
    assert clean(base, saved(ours), theirs) == saved(clean(base, ours, theirs))
    assert clean(saved(base), ours, saved(theirs)) == clean(base, ours, theirs)


@given(
    st.lists(
        st.lists(
            st.sampled_from(["# T", "## A", "- {}", "  - {}", "{}", "", "> {}", "| {} |", "```", "---", "k: {}"]),
            max_size=7,
        ),
        min_size=3,
        max_size=3,
    )
)
def test_no_new_word_is_lost_whatever_the_shape(shapes):
    base, ours, theirs = (
        "".join(line.format(f"{side}{n}x") + "\n" for n, line in enumerate(lines))
        for side, lines in zip("abc", shapes, strict=True)
    )
    merged = merge(base, ours, theirs).text
    assert [word for word in (ours + theirs).split() if word.endswith("x") and word not in merged] == []
