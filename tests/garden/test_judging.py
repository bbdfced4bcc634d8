import pytest
from garden.scripted import scripted

from vaultkit import ops
from vaultkit.garden import judging
from vaultkit.report import findings

ALARM = {"reason": "They are\ntwo kettles.", "real": False}


def disagree(vault, thing="kettle"):
    claims = f"- The office {thing} holds 2 litres\n- The office {thing} holds 3 litres\n"
    vault.write(f"wiki/concepts/{thing}.md", f"# {thing}\n\nBought in May. See [[nowhere]].\n\n## Claims\n{claims}")


def lint(vault):
    return ops.lint(checks=["CONTRADICTION", "BROKEN-LINK"], use_model=True, vault=vault.root)


def test_only_candidates_are_judged_and_nothing_is_applied(vault):
    disagree(vault)
    before = vault.files()
    with scripted([ALARM]) as server:
        result = lint(vault)
    (candidate,) = (each for each in result.issues if each.candidate)
    assert [(each.id, each.real) for each in result.judgements] == [(candidate.id, False)]
    assert result.issues == vault.lint("CONTRADICTION", "BROKEN-LINK")
    assert candidate.message in server.requests[0]
    assert "Bought in May." in server.requests[0]
    assert vault.files() == before


@pytest.mark.parametrize("render", [findings.text, findings.markdown, findings.github])
def test_each_format_has_the_verdicts_the_tokens_and_what_was_left(vault, render, monkeypatch):
    monkeypatch.setattr(judging, "_MOST", 1)
    disagree(vault)
    disagree(vault, "urn")
    with scripted([ALARM]):
        said = render(lint(vault))
    assert "a false alarm: They are two kettles." in said
    assert "Not judged: 1 candidate." in said
    assert "100 tokens in, 20 out" in said


def test_with_no_candidate_nothing_is_sent(vault):
    with scripted([]) as server:
        assert ops.lint(use_model=True, vault=vault.root).judgements == []
    assert server.requests == []


def test_the_command_gives_the_verdicts_as_json(vault):
    disagree(vault)
    with scripted([ALARM]):
        result = vault.json("lint", "--model", "--check", "CONTRADICTION")
    assert [each["real"] for each in result["judgements"]] == [False]
