"""Internal: `nipenctl`. Commands import their workflow when called, so `--help` is quick."""
