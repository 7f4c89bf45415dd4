"""Programs that the user taught by name. They are a model's writing, so they only ever run in the sandbox."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

MAX_NAME_CHARS = 25  # its percent-encoded form must fit in a file name


@dataclass(frozen=True)
class Routines:
    """One file for each, so that conversations never overwrite one another's."""

    folder: Path

    def names(self) -> list[str]:
        return sorted(unquote(path.stem) for path in self.folder.glob("*.routine"))

    def program(self, name: str) -> str | None:
        return self._path(name).read_text(encoding="utf-8-sig") if plain(name) in self.names() else None

    def save(self, name: str, program: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self._path(name).with_suffix(".draft")
        draft.write_text(program, encoding="utf-8")
        draft.replace(self._path(name))

    def forget(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{quote(plain(name), safe=' ').replace('.', '%2E')}.routine"


def plain(name: str) -> str:
    """A routine's name, however it was typed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())
