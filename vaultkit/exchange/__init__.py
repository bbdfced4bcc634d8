"""Whole vaults in and out: one file a format."""
