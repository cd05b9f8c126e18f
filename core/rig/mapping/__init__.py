"""Finds which bone plays which role."""
