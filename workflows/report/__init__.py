"""Self-contained pages: the report on a run, and the whip count of a forecast."""
