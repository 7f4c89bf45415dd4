"""`episodes.jsonl`, which grows by a line as each episode ends, so that an interrupted run loses only those in hand."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from armchat.bench.runner.attempt import Attempt
from armchat.bench.runner.plan import Job


class Journal:
    """It is `unfinished.jsonl` until the run is complete. With `reuse`, a complete run's episodes count as played."""

    def __init__(self, folder: Path, *, reuse: bool = False) -> None:
        self._unfinished, self.path = folder / "unfinished.jsonl", folder / "episodes.jsonl"
        kept = [*(_read(self.path) if reuse else []), *_read(self._unfinished)]
        self._attempts = {attempt.stamp: attempt for attempt in kept}

    def has(self, job: Job) -> bool:
        attempt = self._attempts.get(job.stamp)
        return attempt is not None and (attempt.timed or not job.timed)

    def add(self, attempt: Attempt) -> None:
        self._attempts[attempt.stamp] = attempt
        with self._unfinished.open("a", encoding="utf-8") as file:
            file.write(f"\n{attempt.model_dump_json()}")  # the break comes first, to end a line that was cut short

    def finish(self, stamps: Sequence[str]) -> list[Attempt]:
        """Write these attempts in order, and drop any others."""
        attempts = [self._attempts[stamp] for stamp in stamps]
        self.path.write_text("".join(f"{attempt.model_dump_json()}\n" for attempt in attempts), encoding="utf-8")
        self._unfinished.unlink(missing_ok=True)
        return attempts


def _read(path: Path) -> list[Attempt]:
    attempts = []
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(ValidationError):
            attempts.append(Attempt.model_validate_json(line))
    return attempts
