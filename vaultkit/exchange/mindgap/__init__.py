"""mindgap's JSON: `{"nodes": […], "edges": […]}`."""

from vaultkit.exchange.mindgap.inward import load
from vaultkit.exchange.mindgap.outward import dump

__all__ = ["dump", "load"]
