"""The table: scenes, arms, physics and the twin."""
