import pytest
from garden.scripted import Status, scripted

from vaultkit import ops
from vaultkit.errors import ModelError, Refused

TABS, SPACES, AGAIN = "I always indent with tabs.", "I used spaces all day.", "Spaces again, and I liked it."
PAGE = "wiki/beliefs/tabs.md"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


def seen(quote, confidence, supports=True, **more):
    belief = {"name": "tabs", "belief": "Prefers tabs", "category": "preference"}
    return {**belief, "quote": quote, "supports": supports, "confidence": confidence, **more}


def answer(*observations):
    return {"observations": list(observations)}


def log(vault, day, text):
    ops.ingest(vault.write(f"raw/2026-03-0{day}.md", f"# Day {day}\n\n- {text}\n"), vault=vault.root)


def beliefs(vault, **options):
    return ops.beliefs(vault=vault.root, **options)


def correct(vault, old, new):
    assert old in vault.read(PAGE)
    vault.write(PAGE, vault.read(PAGE).replace(old, new))
    ops.commit(vault=vault.root)


@pytest.fixture
def believing(vault):
    """One belief, and a log against it that is not weighed yet."""
    log(vault, 1, TABS)
    with scripted([answer(seen(TABS, 0.8))]):
        beliefs(vault, bootstrap=True)
    log(vault, 2, SPACES)
    return vault


def test_bootstrap_writes_a_page_with_quoted_evidence(believing):
    (held,) = beliefs(believing).beliefs
    assert (held.page, held.belief, held.category) == ("wiki/beliefs/tabs", "Prefers tabs", "preference")
    assert (held.confidence, held.evidence_for, held.evidence_against) == (0.8, [TABS], [])
    assert believing.read("wiki/log.md").count("[auto]") == 1
    assert believing.errors() == []


def test_drift_is_shown_then_exactly_that_is_applied_once(believing):
    before = believing.files()
    with scripted([answer(seen(SPACES, 0.5, supports=False))]) as server:
        shown = beliefs(believing, drift=True)
        assert believing.files() == before
        applied = beliefs(believing, drift=True, apply=True)
        again = beliefs(believing, drift=True, apply=True)
    assert [(each.was, each.confidence) for each in shown.drift] == [(0.8, 0.5)]
    assert (applied.drift, again.drift, again.commit) == (shown.drift, [], None)
    assert [("- tabs (0.8): Prefers tabs" in text, TABS in text) for text in server.requests] == [(True, False)]
    (held,) = applied.beliefs
    assert (held.evidence_against, [sure for _, sure in held.history]) == ([SPACES], [0.8, 0.5])


def test_drift_that_changed_since_it_was_shown_is_not_applied(believing):
    with scripted([answer(seen(SPACES, 0.5, supports=False)), answer(seen(AGAIN, 0.2, supports=False))]) as server:
        beliefs(believing, drift=True)
        log(believing, 3, AGAIN)
        with pytest.raises(Refused, match="since the drift was shown"):
            beliefs(believing, drift=True, apply=True)
        assert [each.confidence for each in beliefs(believing, drift=True).drift] == [0.5, 0.2]
        assert beliefs(believing, drift=True, apply=True).beliefs[0].confidence == 0.2
    assert len(server.requests) == 2


@pytest.mark.parametrize("written", ["0.6", "0,6", '"0.60"'])
def test_a_correction_survives_and_drift_starts_from_it(believing, written):
    correct(believing, "Prefers tabs", "Prefers tabs in Go only")
    correct(believing, "confidence: 0.8", f"confidence: {written}")
    with scripted([answer(seen(SPACES, 0.5, supports=False))]) as server:
        (held,) = beliefs(believing, drift=True, apply=True).beliefs
    assert "- tabs (0.6): Prefers tabs in Go only" in server.requests[0]
    assert (held.belief, [sure for _, sure in held.history]) == ("Prefers tabs in Go only", [0.8, 0.6, 0.5])


def test_a_retired_belief_stays_retired(believing):
    correct(believing, "confidence: 0.8", "confidence: 0.8\nstatus: retired")
    before = believing.read(PAGE)
    with scripted([answer(seen(SPACES, 0.9))]):
        done = beliefs(believing, drift=True, apply=True)
    assert (done.beliefs, len(done.dropped), believing.read(PAGE)) == ([], 1, before)


def test_evidence_against_never_raises_confidence(believing):
    with scripted([answer(seen(SPACES, 0.95, supports=False))]):
        assert [each.confidence for each in beliefs(believing, drift=True).drift] == [0.8]


@pytest.mark.parametrize(
    "fault",
    [{"quote": "I love gold."}, {"quote": ""}, {"belief": " "}, {"belief": f"Uses {TOKEN}"}, {"supports": False}],
)
def test_a_faulty_observation_is_dropped_and_the_rest_is_kept(vault, fault):
    log(vault, 1, TABS)
    with scripted([answer({**seen(TABS, 0.9, name="other"), **fault}, seen(TABS, 0.8), seen(TABS, 0.9))]):
        done = beliefs(vault, bootstrap=True)
    assert [(each.page, each.confidence) for each in done.beliefs] == [("wiki/beliefs/tabs", 0.8)]
    assert len(done.dropped) == 1
    assert TOKEN not in str(done)


def test_a_failure_halfway_writes_nothing(vault):
    log(vault, 1, TABS)
    log(vault, 2, SPACES)
    before = vault.files()
    with scripted([answer(seen(TABS, 0.8)), Status(400)]), pytest.raises(ModelError):
        beliefs(vault, bootstrap=True)
    assert vault.files() == before
