"""How a program fails, and how the host makes one of its calls fail."""

from typing import Literal

Kind = Literal["syntax", "forbidden", "runtime", "assertion", "skill", "limit", "crash"]


class ProgramError(Exception):
    """A program was refused or failed. The message is written for the model that will rewrite it.

    `token` is that of the `CallError` which the program did not handle, if that is what ended it.
    """

    def __init__(self, message: str, line: int | None = None, kind: Kind = "runtime", token: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.kind = kind
        self.token = token

    def __str__(self) -> str:
        return self.message if self.line is None else f"line {self.line}: {self.message}"


class CallError(Exception):
    """Raised by the host's `call`, and seen by the program as a `SkillError` that it may catch."""

    def __init__(self, message: str, token: int) -> None:
        super().__init__(message)
        self.message = message
        self.token = token
