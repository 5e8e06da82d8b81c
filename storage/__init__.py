"""Internal: bytes in and out. Source readers, and the dataset and run formats."""
