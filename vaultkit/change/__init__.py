"""Changeset, plan, gate, commit: the one write path, and the operations that take it."""
