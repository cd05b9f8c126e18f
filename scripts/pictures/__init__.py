"""Scenes for the demo and for the pictures in the manual."""
