"""Journeys that Footfall makes itself: along a path, from the keyboard, and for a crowd."""
