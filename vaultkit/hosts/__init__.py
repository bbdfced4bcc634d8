"""Agent hosts and git: the hooks that they call, and the wiring that makes them."""
