"""Internal: what happens and where. The CLI, Ray, and reports."""
