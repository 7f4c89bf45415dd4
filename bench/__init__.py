"""Benchmarks, and the recipe that trains the embedded model."""
