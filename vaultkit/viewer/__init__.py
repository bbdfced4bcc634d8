"""The read-only viewer in a browser: a thin adapter over `vaultkit.ops`."""
