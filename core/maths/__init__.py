"""Arrays, rotations, transforms and filters, which know nothing of bodies."""
