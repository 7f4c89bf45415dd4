"""Fingerprints, by which a result is never credited to other code, another model or another episode."""

import hashlib
import sys
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from armchat.agent.models.cache import sha256
from armchat.agent.settings import Settings
from armchat.bench.runner.systems import System

_CODE = ("sim", "plugins", "skills", "agent", "bench.checker", "bench.runner", "bench.textbook")
_LIBRARIES = ("mujoco", "numpy", "xllamacpp")
_NOT_CODE = (".pyc", ".safetensors", ".md")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def system_stamp(system: System, settings: Settings) -> str:
    """Changes with anything that could change what the system does."""
    code = [_code(package) for package in _CODE]
    libraries = [version(library) for library in _LIBRARIES]
    return digest(system, code, libraries, sys.version_info[:2], _weights(system.model, settings), settings.temperature)


def _code(package: str) -> list[str]:
    paths = sorted(Path(str(files(f"armchat.{package}"))).rglob("*"))
    return [sha256(path) for path in paths if path.is_file() and path.suffix not in _NOT_CODE]


def _weights(spec: str, settings: Settings) -> str | None:
    """What the model's name leaves open."""
    match spec.partition(":")[0]:
        case "local":
            return sha256(settings.adapter)
        case "openai":
            return settings.openai_base_url
        case "azure":
            return settings.azure_endpoint
        case "hf":
            return None
    return sha256(Path(spec).expanduser())
