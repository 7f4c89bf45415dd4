"""`armchat skills check`, for a skill author's own tests."""

from pathlib import Path
from types import ModuleType

from armchat.agent.skill_check import try_examples
from armchat.plugins.registry import Registry


def check_skills(source: str | Path | ModuleType) -> None:
    """Raise AssertionError, with the file and line of each fault, unless these skills load and their examples work.

    `source` is a file or a folder of skills, or the module that an installed package names in its entry point.
    """
    __tracebackhide__ = True
    if isinstance(source, ModuleType):
        code, registry = Path(next(iter(getattr(source, "__path__", [source.__file__]))) or "").resolve(), Registry()
    else:
        code = Path(source).resolve()
        registry = Registry(folders=[code.parent if code.is_file() else code])
    skills = [skill for skill in registry.skills.values() if skill.file.resolve().is_relative_to(code)]
    faults = [fault for fault in registry.faults if Path(fault.file).resolve().is_relative_to(code)]
    if not (skills or faults):
        raise AssertionError(f"There is no skill in {code}. A package must be installed, with its entry point.")
    faults += [trial.fault for trial in try_examples(registry, skills) if trial.fault]
    if faults:
        raise AssertionError("\n".join(map(str, faults)))
