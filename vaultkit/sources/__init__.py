"""Sources on their way in: one reader a format, and the secret check."""
