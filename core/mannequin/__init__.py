"""A skinned figure, built from a few measurements."""
