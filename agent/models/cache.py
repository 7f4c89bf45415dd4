"""Large files that are made once: written atomically, by one process at a time, and made again when damaged."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from armchat.agent.models.model import ModelError


def cached(path: Path, make: Callable[[Path], None]) -> Path:
    """Return `path`, first having `make` write it if need be. `make` may find an interrupted attempt in its file."""
    try:
        if not is_intact(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.parent / ".lock"):
                if not is_intact(path):
                    draft = path.with_name(f"{path.name}.part")
                    make(draft)
                    _write_receipt(path, draft)
                    draft.replace(path)
    except OSError as error:
        raise ModelError(
            f"Cannot write {path}: {error.strerror or error}. Free some space, or set ARMCHAT_CACHE to another folder."
        ) from None
    return path


def is_intact(path: Path) -> bool:
    """Whether the file is as it was made. It is read only if its size or time has changed."""
    try:
        receipt = json.loads(_receipt_of(path).read_bytes())
        return bool(receipt["stamp"] == _stamp(path) or receipt["sha256"] == sha256(path))
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return False


def discard(path: Path) -> None:
    """Remove a cached file, so that its next use makes it again."""
    _receipt_of(path).unlink(missing_ok=True)
    path.unlink(missing_ok=True)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write_receipt(path: Path, draft: Path) -> None:
    _receipt_of(path).write_text(json.dumps({"stamp": _stamp(draft), "sha256": sha256(draft)}))


def _receipt_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.receipt")


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
