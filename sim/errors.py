"""Errors that users see, and the simulator's own."""


class ArmchatError(Exception):
    """A bad file, setting or usage. Its message names the cause and the fix, and is shown with no traceback."""


class SceneError(ArmchatError):
    """A scene that cannot be loaded. Its message names the object and the cause."""


class MotionError(Exception):
    """A motion that the rules forbid, raised before anything moves.

    The codes, with their details: unknown(name), fixed(name), hand_full(name), hand_empty,
    out_of_reach(name), point_out_of_reach(x, y), covered(name, other), no_grip(name), no_room(x, y),
    blocked(name, other) and table_full.
    """

    def __init__(self, code: str, **details: str | float) -> None:
        super().__init__(f"{code}({', '.join(f'{key}={value!r}' for key, value in details.items())})")
        self.code = code
        self.details = details


class Halted(BaseException):
    """Raised by an `on_tick` hook to stop the arm. It is no `Exception`, so that a skill cannot swallow it."""
