"""Plays episodes on each system, judges them, and keeps the results."""
