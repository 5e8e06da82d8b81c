"""Internal: the vote models."""
