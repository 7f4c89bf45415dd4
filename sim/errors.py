"""Errors that users see, and the simulator's own."""


class ArmchatError(Exception):
    """A bad file, setting or usage. Its message names the cause and the fix, and is shown with no traceback."""
