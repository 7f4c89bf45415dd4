"""Finds the objects that a phrase describes."""
