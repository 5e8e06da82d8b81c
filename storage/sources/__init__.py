"""Internal: one reader for each source format."""
