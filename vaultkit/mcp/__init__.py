"""The MCP server: a thin adapter over `vaultkit.ops`."""
