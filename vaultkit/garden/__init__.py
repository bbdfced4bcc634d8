"""Upkeep with no one watching: a model provider, surprise, beliefs, fact checks, pruning and capture."""
