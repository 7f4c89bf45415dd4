"""Tells a running request from one whose process died: the system frees a dead process's file locks."""

from contextlib import suppress
from pathlib import Path


class Claim:
    """The right to write to one trace. It ends with `release`, with this object or with the process."""

    def __init__(self, folder: Path, trace: str) -> None:
        from filelock import FileLock

        self._path = folder / f"{trace}.lock"
        self._lock = FileLock(self._path, thread_local=False)

    def take(self, *, seconds: float) -> bool:
        """False if someone else still has it after that long."""
        try:
            self._lock.acquire(timeout=seconds)
        except TimeoutError:
            return False
        return True

    def release(self) -> None:
        self._lock.release()
        with suppress(OSError):
            self._path.unlink()
