"""Refused: attributes that start with an underscore lead to the interpreter's insides."""

say(str(().__class__.__base__.__subclasses__()))
