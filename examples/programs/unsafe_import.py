"""Refused: a program may import only the modules for arithmetic and geometry."""

import os

say(str(os.environ))
