"""Internal: the one training loop, and how it spreads over workers."""
