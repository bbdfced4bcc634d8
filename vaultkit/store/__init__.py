"""Where vaults live, safe paths, git, the lock and the journalled commit."""
