import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit.text.sections import add_item, outline

LINES = ["## Claims", "## Related", "# 😀", "- a", "  > b", "text", "", "```", "<!--", "-->", "    code", "$$"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Claims\n- a\n  > mark\n\n## Next\n", "## Claims\n- a\n  > mark\n- new\n\n## Next\n"),
        ("\ufeff## claims:\r\n- a", "\ufeff## claims:\r\n- a\r\n- new\r\n"),
        ("## Facts\nProse\n", "## Facts\nProse\n\n- new\n"),
        ("## Related\n", "## Claims\n- new\n\n## Related\n"),
        ("```\n## Claims\n```\n", "```\n## Claims\n```\n\n## Claims\n- new\n"),
        ("Text\n\n```\nopen", "Text\n\n## Claims\n- new\n```\nopen"),
    ],
)
def test_where_an_item_goes(old, new):
    assert add_item(old, "- new\n", "Claims", ["facts"], "Related") == new


@given(st.lists(st.sampled_from(LINES)), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]))
def test_an_item_is_one_insertion_and_is_read_as_an_item(lines, newline, bom):
    old = bom + newline.join(lines)
    new = add_item(old, "- new\n", "Claims", before="Related")
    assert any(new.startswith(old[:at]) and new.endswith(old[at:]) for at in range(len(old) + 1))
    assert "- new" in [new[block.start : block.end].strip() for block in outline(new) if block.kind == "item"]
