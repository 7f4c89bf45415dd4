"""Everything that is said to a model."""
