"""Reasoning over the graph of pages. Every answer comes with its reason."""
