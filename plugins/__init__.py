"""The skill contract, discovery, and what is derived from a skill."""
