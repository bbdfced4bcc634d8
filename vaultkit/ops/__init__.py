"""vaultkit's Python API: typed arguments in, a dataclass out, no printing.

Every function takes `vault`, a folder; without it, the vault is found as the command line finds it.
Only the names in `__all__` are public, not the modules that they come from.
"""

import importlib
from typing import TYPE_CHECKING, Any

# Each name loads on first use, so that a query does not pay for git or pydantic.
_HOMES = {
    "vaultkit.change.answers": ["Answers"],
    "vaultkit.change.options": ["WriteOptions", "WriteResult"],
    "vaultkit.lint.finding": ["Finding"],
    "vaultkit.search.reply": ["Hit", "Passage", "QueryResult", "Why"],
    "vaultkit.wiki.history": ["Operation"],
    "vaultkit.change.archive": ["Archive"],
    "vaultkit.change.sync": ["SyncResult"],
    "vaultkit.wiki.blame": ["BlamedClaim"],
    "vaultkit.ops._history": ["Blame", "Log", "blame", "log", "undo"],
    "vaultkit.ops._machines": ["Archives", "archive", "clone", "list_archives", "sync"],
    "vaultkit.ops._restructuring": ["merge", "mv", "rm"],
    "vaultkit.ops._exchange": ["Export", "export_vault", "import_vault"],
    "vaultkit.garden.beliefs": ["Belief", "Drift"],
    "vaultkit.garden.consolidate": ["Promotion"],
    "vaultkit.garden.judging": ["Judgement"],
    "vaultkit.garden.model": ["Usage"],
    "vaultkit.garden.prune": ["Fading"],
    "vaultkit.garden.reading": ["ModelIngest"],
    "vaultkit.garden.surprise": ["Event"],
    "vaultkit.garden.verify": ["Evidence", "Sentence"],
    "vaultkit.lint.related_paths": ["Outpaced"],
    "vaultkit.ops._garden": [
        "Beliefs",
        "Consolidation",
        "Pruning",
        "Surprise",
        "beliefs",
        "consolidate",
        "prune",
        "surprise",
    ],
    "vaultkit.ops._sleep": ["Sleep", "sleep"],
    "vaultkit.ops._verify": ["Verification", "verify"],
    "vaultkit.insight.activity": ["Stir"],
    "vaultkit.insight.impact": ["Effect", "Impact"],
    "vaultkit.insight.nearby": ["Neighbour", "Step"],
    "vaultkit.insight.suggest": ["Suggestion"],
    "vaultkit.ops._graph": [
        "Activity",
        "Cluster",
        "Clusters",
        "Connection",
        "Related",
        "Suggestions",
        "activity",
        "clusters",
        "connection",
        "feedback",
        "impact",
        "related",
        "suggest",
    ],
    "vaultkit.garden.loops": ["Loop"],
    "vaultkit.ops._loops": ["Loops", "export_loop", "import_loop", "list_loops", "new_loop"],
    "vaultkit.ops._glance": ["Glance", "glance"],
    "vaultkit.ops._linting": ["LintResult", "fix", "ignore", "lint"],
    "vaultkit.ops._pages": ["PageEntry", "PageList", "PageView", "list_pages", "obsidian_url", "show"],
    "vaultkit.ops._query": ["query"],
    "vaultkit.ops._sources": ["Batch", "Failure", "SourcePart", "ingest", "ingest_all", "read"],
    "vaultkit.ops._status": ["Status", "VaultStatus", "status"],
    "vaultkit.ops._vaults": ["Vault", "global_vault", "path", "reindex", "schema", "use"],
    "vaultkit.ops._writing": ["InitResult", "apply", "commit", "init", "set_schema"],
}

if TYPE_CHECKING:
    from vaultkit.change.answers import Answers
    from vaultkit.change.archive import Archive
    from vaultkit.change.options import WriteOptions, WriteResult
    from vaultkit.change.sync import SyncResult
    from vaultkit.garden.beliefs import Belief, Drift
    from vaultkit.garden.consolidate import Promotion
    from vaultkit.garden.judging import Judgement
    from vaultkit.garden.loops import Loop
    from vaultkit.garden.model import Usage
    from vaultkit.garden.prune import Fading
    from vaultkit.garden.reading import ModelIngest
    from vaultkit.garden.surprise import Event
    from vaultkit.garden.verify import Evidence, Sentence
    from vaultkit.insight.activity import Stir
    from vaultkit.insight.impact import Effect, Impact
    from vaultkit.insight.nearby import Neighbour, Step
    from vaultkit.insight.suggest import Suggestion
    from vaultkit.lint.finding import Finding
    from vaultkit.lint.related_paths import Outpaced
    from vaultkit.ops._exchange import Export, export_vault, import_vault
    from vaultkit.ops._garden import Beliefs, Consolidation, Pruning, Surprise, beliefs, consolidate, prune, surprise
    from vaultkit.ops._glance import Glance, glance
    from vaultkit.ops._graph import (
        Activity,
        Cluster,
        Clusters,
        Connection,
        Related,
        Suggestions,
        activity,
        clusters,
        connection,
        feedback,
        impact,
        related,
        suggest,
    )
    from vaultkit.ops._history import Blame, Log, blame, log, undo
    from vaultkit.ops._linting import LintResult, fix, ignore, lint
    from vaultkit.ops._loops import Loops, export_loop, import_loop, list_loops, new_loop
    from vaultkit.ops._machines import Archives, archive, clone, list_archives, sync
    from vaultkit.ops._pages import PageEntry, PageList, PageView, list_pages, obsidian_url, show
    from vaultkit.ops._query import query
    from vaultkit.ops._restructuring import merge, mv, rm
    from vaultkit.ops._sleep import Sleep, sleep
    from vaultkit.ops._sources import Batch, Failure, SourcePart, ingest, ingest_all, read
    from vaultkit.ops._status import Status, VaultStatus, status
    from vaultkit.ops._vaults import Vault, global_vault, path, reindex, schema, use
    from vaultkit.ops._verify import Verification, verify
    from vaultkit.ops._writing import InitResult, apply, commit, init, set_schema
    from vaultkit.search.reply import Hit, Passage, QueryResult, Why
    from vaultkit.wiki.blame import BlamedClaim
    from vaultkit.wiki.history import Operation

__all__ = [
    "Activity",
    "Answers",
    "Archive",
    "Archives",
    "Batch",
    "Belief",
    "Beliefs",
    "Blame",
    "BlamedClaim",
    "Cluster",
    "Clusters",
    "Connection",
    "Consolidation",
    "Drift",
    "Effect",
    "Event",
    "Evidence",
    "Export",
    "Fading",
    "Failure",
    "Finding",
    "Glance",
    "Hit",
    "Impact",
    "InitResult",
    "Judgement",
    "LintResult",
    "Log",
    "Loop",
    "Loops",
    "ModelIngest",
    "Neighbour",
    "Operation",
    "Outpaced",
    "PageEntry",
    "PageList",
    "PageView",
    "Passage",
    "Promotion",
    "Pruning",
    "QueryResult",
    "Related",
    "Sentence",
    "Sleep",
    "SourcePart",
    "Status",
    "Step",
    "Stir",
    "Suggestion",
    "Suggestions",
    "Surprise",
    "SyncResult",
    "Usage",
    "Vault",
    "VaultStatus",
    "Verification",
    "Why",
    "WriteOptions",
    "WriteResult",
    "activity",
    "apply",
    "archive",
    "beliefs",
    "blame",
    "clone",
    "clusters",
    "commit",
    "connection",
    "consolidate",
    "export_loop",
    "export_vault",
    "feedback",
    "fix",
    "glance",
    "global_vault",
    "ignore",
    "impact",
    "import_loop",
    "import_vault",
    "ingest",
    "ingest_all",
    "init",
    "lint",
    "list_archives",
    "list_loops",
    "list_pages",
    "log",
    "merge",
    "mv",
    "new_loop",
    "obsidian_url",
    "path",
    "prune",
    "query",
    "read",
    "reindex",
    "related",
    "rm",
    "schema",
    "set_schema",
    "show",
    "sleep",
    "status",
    "suggest",
    "surprise",
    "sync",
    "undo",
    "use",
    "verify",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
