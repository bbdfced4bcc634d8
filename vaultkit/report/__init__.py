"""Results as text, for people at a terminal and for models alike."""
