"""From a question to ranked pages, and from those to a reply within a budget."""
