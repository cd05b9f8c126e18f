"""Decides which bones to drive so that a rig, with its constraints, takes the pose."""
