"""Passage from the text of a bill: train, predict and evaluate."""
