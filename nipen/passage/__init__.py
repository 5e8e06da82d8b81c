"""Passage from the text of a bill: PTCN, and logistic regression on tf-idf."""
