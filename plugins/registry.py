"""Finds skills: in packages through the entry point group `armchat.skills`, and in folders."""

import importlib
import importlib.util
import pkgutil
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from armchat.plugins.contract import MARK, Skill
from armchat.plugins.faults import Fault
from armchat.sim.errors import ArmchatError

GROUP = "armchat.skills"
BUILTIN_MODULE = "armchat.skills"


@dataclass
class _Source:
    """A package or a file: the last good version of each of its skills, and what is wrong with it now."""

    skills: dict[str, Skill] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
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
        self._told: list[Fault] = []
        self.skills: Mapping[str, Skill] = {}
        self.faults: list[Fault] = []
        self.refresh()

    def refresh(self) -> None:
        """Takes in new, changed and deleted files. A new file comes last, so it cannot take a live skill's name."""
        with self._lock:
            paths = dict.fromkeys(path for folder in self._folders for path in sorted(folder.glob("[!_.]*.py")))
            ordered = dict.fromkeys([*(path for path in self._files if path in paths), *paths])
            self._files = {path: _file(path, self._files.get(path, _Source())) for path in ordered}
            sources = [*self._packages, *self._files.values()]
            skills: dict[str, Skill] = {}
            faults = [fault for source in sources for fault in source.faults]
            for found in (found for source in sources for found in source.skills.values()):
                if (first := skills.setdefault(found.name, found)) is not found:
                    faults.append(_clash(found, first))
            self.skills, self.faults = skills, faults

    def take_new_faults(self) -> list[Fault]:
        """Those that have come up since this was last asked."""
        with self._lock:
            new, self._told = [fault for fault in self.faults if fault not in self._told], self.faults
        return new


def _builtin_first(entry: EntryPoint) -> tuple[bool, str]:
    return entry.module != BUILTIN_MODULE, entry.name


def _clash(found: Skill, first: Skill) -> Fault:
    owner = "a built-in skill" if first.builtin else f"the skill at {first.file}:{first.line}"
    return found.fault(f"the name {found.name} is taken by {owner}; rename one of them")


def _package(entry: EntryPoint) -> _Source:
    """An entry point names a module, or a package whose public modules are all read."""
    builtin = entry.module == BUILTIN_MODULE
    origin = "built in" if builtin else f"package {entry.dist.name if entry.dist else entry.module}"
    source, names = _Source(), [entry.module]
    for name in names:
        with _caught(source, Path(origin)):
            spec = importlib.util.find_spec(name)
            with _caught(source, Path(spec.origin).parent if spec and spec.origin else Path(origin)):
                module = importlib.import_module(name)
                below = pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}.")
                names += [info.name for info in below if not info.name.rpartition(".")[2].startswith("_")]
                _admit(module, source, origin, {}, builtin)
    return source


def _file(path: Path, last: _Source) -> _Source:
    source = _Source(last.skills)
    with _caught(source, path):
        source.text = path.read_bytes()
        if source.text == last.text:
            return last
        module = sys.modules[f"armchat_skill:{path}"] = ModuleType(f"armchat_skill:{path}")
        vars(module).update(__file__=str(path), print=_print_aside)
        # Not imported, since cached bytecode would miss an edit made within the same second.
        exec(compile(source.text, path, "exec"), vars(module))
        source.skills = {}
        _admit(module, source, str(path), last.skills)
    return source


def _print_aside(*values: object, **options: Any) -> None:
    """A skill's debugging output must not get into the JSON on standard output."""
    options.setdefault("file", sys.stderr)
    print(*values, **options)


def _admit(module: ModuleType, source: _Source, origin: str, last: Mapping[str, Skill], builtin: bool = False) -> None:
    """Adds the skills that a module defines. A faulty one gives way to its `last` version, if it has one."""
    marked = [value for value in vars(module).values() if callable(value) and MARK in getattr(value, "__dict__", {})]
    for function in dict.fromkeys(value for value in marked if value.__module__ == module.__name__):
        found = Skill(function, origin, builtin)
        # The built-in ones are checked by the tests, which spares every start the time.
        if not builtin and (defect := found.defect):
            source.faults.append(defect)
            source.skills |= {found.name: last[found.name]} if found.name in last else {}
        elif (first := source.skills.setdefault(found.name, found)) is not found:
            source.faults.append(_clash(found, first))


@contextmanager
def _caught(source: _Source, code: Path) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        source.faults.append(Fault.of(error, code))
