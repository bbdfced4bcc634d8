"""What people said of a page, as a bounded nudge to its rank that fades. Reads never add to it."""

import datetime
import os
from collections import defaultdict

from vaultkit.text.values import as_date
from vaultkit.wiki import state
from vaultkit.wiki.snapshot import Snapshot

STEP, MOST, HALF_LIFE_DAYS = 0.1, 0.25, 30


def nudges(snapshot: Snapshot) -> dict[str, float]:
    """For each page with feedback, the share by which its score moves."""
    if not os.path.exists(snapshot.root / state.FEEDBACK):
        return {}
    sums: dict[str, float] = defaultdict(float)
    for record in snapshot.records(state.FEEDBACK).values():
        if day := as_date(record.get("date")):
            faded = 0.5 ** (max(0, (datetime.date.today() - day).days) / HALF_LIFE_DAYS)
            sums[str(record.get("file"))] += STEP * faded * (1 if record.get("useful") else -1)
    return {path: max(-MOST, min(MOST, total)) for path, total in sums.items()}
