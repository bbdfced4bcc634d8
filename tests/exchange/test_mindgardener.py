import json

import pytest
from support import Vault

from vaultkit import ops
from vaultkit.errors import NotFound, Refused
from vaultkit.text import frontmatter

ENTITY = """
    # Build Server
    **Type:** tool
    **Also known as:** CI box

    ## Facts
    - Runs at night

    ## Timeline

    ### [[2026-02-16]]
    - paid for by → [[Acme Inc.]]: see [[Nobody]]

    ## Relations
    - [[Acme Inc.]]
    ### [[2026-02-17]]
    - Moved
"""
TRIPLETS = [
    {
        "subject": "Build Server",
        "predicate": "paid for by",
        "object": "Acme Inc.",
        "detail": "[[x]]",
        "date": "2026-02-16",
    },
    {"subject": "Acme Inc.", "predicate": "noted", "object": "Pays late", "detail": "", "date": "2026-02-17"},
]
BELIEFS = """
    beliefs:
    - claim: Prefers short builds
      confidence: 0.8
      category: preferences
      evidence_for: [Cut the suite twice]
      evidence_against: ["[[Added]] a slow test"]
      status: weakening
"""
SERVER = "wiki/entities/build-server.md"


@pytest.fixture
def garden(tmp_path):
    garden = Vault(tmp_path / "garden")
    garden.write("memory/entities/Build-Server.md", ENTITY)
    garden.write("memory/entities/Acme-Inc.md", "# Acme Inc.\n**Type:** company\n\n## Relations\n- [[CI box]]\n")
    garden.write("memory/graph.jsonl", "".join(json.dumps(each) + "\n" for each in TRIPLETS))
    garden.write("memory/2026-02-16.md", "# 2026-02-16\n\nSet up the build server.\n")
    garden.write("memory/self-model.yaml", BELIEFS)
    garden.write("MEMORY.md", "# Long-term Memory\n\n- [[Build Server]] matters\n")
    return garden


def bring(garden, vault):
    return ops.import_vault("mindgardener", garden.root, vault=vault.root)


def test_a_workspace(garden, vault):
    done = bring(garden, vault)
    assert done.warnings == [
        "Links to no page are now plain text: Nobody, 2026-02-17.",
        "2 claims came in without a source. `vaultkit lint --check UNCITED-CLAIM` lists them.",
    ]
    assert vault.read(SERVER).endswith(
        "### [[wiki/sources/2026-02-16|2026-02-16]]\n"
        "- paid for by → [[wiki/entities/acme-inc|Acme Inc.]]: see Nobody\n\n"
        "### 2026-02-17\n- Moved\n\n"
        "## Relations\n- [[wiki/entities/acme-inc|Acme Inc.]]\n"
        "- paid_for_by:: [[wiki/entities/acme-inc]] — \\[\\[x]] (2026-02-16)\n"
    )
    acme = vault.read("wiki/entities/acme-inc.md")
    assert "entityType: organization" in acme and "- noted: Pays late" in acme and "build-server|CI box]]" in acme
    belief = vault.read("wiki/beliefs/prefers-short-builds.md")
    wanted = {"kind": "belief", "category": "preferences", "confidence": "0.8", "status": "weakening"}
    assert wanted.items() <= frontmatter.read(belief).values.items()
    assert belief.endswith(
        "## Evidence for\n- Cut the suite twice\n\n## Evidence against\n- \\[\\[Added]] a slow test\n"
    )
    assert "kind: memory" in vault.read("wiki/memory/long-term.md")
    assert vault.read("raw/2026-02-16.md") == garden.read("memory/2026-02-16.md")
    assert vault.errors() == [] and bring(garden, vault).commit is None


def test_a_new_fact_comes_in_and_a_corrected_one_stays(garden, vault):
    bring(garden, vault)
    vault.write(SERVER, vault.read(SERVER).replace("- Runs at night", "- Runs at noon"))
    garden.write("memory/entities/Build-Server.md", ENTITY.replace("at night", "at night\n    - Has two cores"))
    assert bring(garden, vault).updated == [SERVER[:-3]]
    assert "## Facts\n- Runs at noon\n- Has two cores\n\n" in vault.read(SERVER)


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        ("memory/graph.jsonl", json.dumps(TRIPLETS[0]) + '\n{"subject": "A", "predicate": "b"}', "line 2: `object`"),
        ("memory/self-model.yaml", "beliefs: [", "cannot be read as YAML"),
        ("memory/self-model.yaml", "beliefs: [{claim: A, confidence: high}]", r"beliefs\[0\].confidence"),
    ],
)
def test_one_bad_record_and_nothing_is_written(garden, vault, file, text, reason):
    garden.write(file, text)
    before = vault.files()
    with pytest.raises(Refused, match=reason):
        bring(garden, vault)
    assert vault.files() == before


def test_another_folder_is_refused(vault):
    with pytest.raises(NotFound, match="not a MindGardener workspace"):
        bring(vault, vault)
