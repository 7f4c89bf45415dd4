"""Getting programs, plans and functions out of a model."""
