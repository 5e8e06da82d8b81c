"""Internal: everything that touches Ray."""
