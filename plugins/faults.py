"""What is wrong with someone's skill, and where."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Fault:
    """`file` is a path, or a package whose code was not found."""

    file: str
    line: int | None
    message: str

    @classmethod
    def of(cls, error: BaseException, code: Path) -> Self:
        """At the last line that ran in `code`, a file or a folder, since that is the line for its author to mend."""
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        own = [(file, line) for file, line in places if Path(file).is_relative_to(code)]
        file, line = own[-1] if own else (str(code), None)
        return cls(file, line, f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}")

    @property
    def origin(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.origin}: {self.message}"
