"""Pages, the schema, the link resolver, the index, the log, snapshots and the cache."""
