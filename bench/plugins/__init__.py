"""How well the embedded model uses skills that it was never taught, and what they cost everyday requests."""
