"""Opens models in the background, and knows how far that has got."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Literal

from armchat.agent.engine import Engine
from armchat.agent.result import Record


class Readiness(Record):
    """`done` and `total` are bytes, and `text` names the download or the error."""

    type: Literal["readiness"] = "readiness"
    state: Literal["loading", "downloading", "ready", "failed"]
    text: str = ""
    done: int = 0
    total: int = 0


class Warmup:
    """`watchers` are called on the loading thread."""

    def __init__(self, engine: Engine) -> None:
        self.readiness = self._between_downloads = Readiness(state="ready")
        self.watchers: set[Callable[[Readiness], object]] = set()
        self._engine = engine
        self._openings: dict[str | None, Future[None]] = {}
        self._lock = threading.Lock()
        self._on_terminal = engine.progress
        engine.progress = self._progress

    def start(self, spec: str | None) -> Future[None]:
        """Begin to open a model, unless that is under way or done. One that failed is tried again."""
        with self._lock:
            opening = self._openings.get(spec)
            if opening is None or (opening.done() and opening.exception()):
                opening = self._openings[spec] = Future()
                self._announce(Readiness(state="loading"))
                # A daemon, so that Ctrl+C does not wait for a download.
                threading.Thread(target=self._open, args=[spec, opening], name="armchat-warmup", daemon=True).start()
            elif self.readiness.state == "failed":
                self._announce(Readiness(state="ready"))
            return opening

    def _open(self, spec: str | None, opening: Future[None]) -> None:
        try:
            _ = self._engine.graph
            self._engine.model(spec)
        except Exception as error:
            self._announce(Readiness(state="failed", text=str(error)))
            opening.set_exception(error)
        else:
            self._announce(Readiness(state="ready"))
            opening.set_result(None)

    def _progress(self, what: str, done: int, total: int) -> None:
        if self._on_terminal:
            self._on_terminal(what, done, total)
        # A download may also come with a request, long after the model has opened.
        download = Readiness(state="downloading", text=what, done=done, total=total)
        self._announce(download if done < total else self._between_downloads)

    def _announce(self, readiness: Readiness) -> None:
        self.readiness = readiness
        if readiness.state != "downloading":
            self._between_downloads = readiness
        for watcher in list(self.watchers):
            watcher(readiness)
