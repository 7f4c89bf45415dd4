"""Finds skills: in packages through the entry point group `armchat.skills`, and in folders."""

import importlib
import pkgutil
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType

from armchat.plugins.contract import MARK, Skill
from armchat.sim.errors import ArmchatError

GROUP = "armchat.skills"


@dataclass(frozen=True)
class Fault:
    """Why a skill is not available. `origin` is a package, or a file and line."""

    origin: str
    message: str

    def __str__(self) -> str:
        return f"{self.origin}: {self.message}"


@dataclass
class _Source:
    """A package or a file, with the skills of its last good version."""

    skills: list[Skill] = field(default_factory=list)
    fault: Fault | None = None
    text: bytes | None = None


class Registry:
    """`home` may not exist yet, but every one of `folders` must. Of two skills with one name, the first found stays."""

    def __init__(self, home: Path | None = None, folders: Sequence[Path] = ()) -> None:
        for folder in folders:
            if not folder.is_dir():
                raise ArmchatError(f"There is no folder of skills at {folder}.")
        self._folders = list(dict.fromkeys(folder.resolve() for folder in ([home] if home else []) + [*folders]))
        self._packages = [_package(entry) for entry in sorted(entry_points(group=GROUP), key=_builtin_first)]
        self._files: dict[Path, _Source] = {}
        self._lock = threading.Lock()
        self.skills: Mapping[str, Skill] = {}
        self.faults: list[Fault] = []
        self.refresh()

    def refresh(self) -> None:
        """Takes in new, changed and deleted files."""
        with self._lock:
            paths = [path for folder in self._folders for path in sorted(folder.glob("[!_.]*.py"))]
            self._files = {path: _file(path, self._files.get(path, _Source())) for path in paths}
            sources = [*self._packages, *self._files.values()]
            skills: dict[str, Skill] = {}
            faults = [source.fault for source in sources if source.fault]
            for found in (found for source in sources for found in source.skills):
                if (first := skills.setdefault(found.name, found)) is not found:
                    faults.append(Fault(found.origin, f"the name {found.name} is taken by a skill from {first.origin}"))
            self.skills, self.faults = skills, faults


def _builtin_first(entry: EntryPoint) -> tuple[bool, str]:
    return entry.module != "armchat.skills", entry.name


def _package(entry: EntryPoint) -> _Source:
    builtin = entry.module == "armchat.skills"
    origin = "built in" if builtin else f"package {entry.dist.name if entry.dist else entry.module}"

    def load() -> list[Skill]:
        top = importlib.import_module(entry.module)
        below = pkgutil.iter_modules(getattr(top, "__path__", []), f"{top.__name__}.")
        modules = [top, *(importlib.import_module(info.name) for info in below if "._" not in info.name)]
        return [found for module in modules for found in _skills_in(module, origin, builtin)]

    return _loaded(load, origin, _Source())


def _file(path: Path, last: _Source) -> _Source:
    def load() -> list[Skill]:
        text = path.read_bytes()
        if text == last.text:
            return last.skills
        last.text, last.fault = text, None
        module = sys.modules[f"armchat_skill:{path}"] = ModuleType(f"armchat_skill:{path}")
        module.__file__ = str(path)
        # Not imported, since cached bytecode would miss an edit made within the same second.
        exec(compile(text, path, "exec"), vars(module))
        return _skills_in(module, str(path), builtin=False)

    return _loaded(load, str(path), last)


def _loaded(load: Callable[[], list[Skill]], origin: str, source: _Source) -> _Source:
    try:
        source.skills = load()
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == origin]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        source.fault = Fault(f"{origin}:{line}" if line else origin, f"{type(error).__name__}: {error}")
    return source


def _skills_in(module: ModuleType, origin: str, builtin: bool) -> list[Skill]:
    marked = [value for value in vars(module).values() if callable(value) and hasattr(value, MARK)]
    return [Skill(function, origin, builtin) for function in marked if function.__module__ == module.__name__]
