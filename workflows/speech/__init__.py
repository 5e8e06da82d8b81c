"""Party from a speech: train, predict and evaluate."""
