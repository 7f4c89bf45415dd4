"""Writes a conversation's events to the store as they happen."""

import threading
import time
from typing import TYPE_CHECKING

from armchat.agent.events import Event, Started
from armchat.agent.traces.claim import Claim
from armchat.agent.traces.trace import Moment, Summary

if TYPE_CHECKING:
    from armchat.agent.traces.store import Store

# Writing before each slow thing means that an interrupted trace shows what it was about to do.
_WRITE_AT = {"started", "answered", "entered", "acting", "finished"}


class Recorder:
    """A listener. A trace is open from `Started`, or the `Answered` that takes it up again, to `Finished`."""

    def __init__(self, store: "Store", conversation: str, waiting: Summary | None) -> None:
        self._store = store
        self._conversation = conversation
        self._summary = waiting
        self._claim: Claim | None = None
        self._unwritten: list[Moment] = []
        self._lock = threading.Lock()

    def __call__(self, event: Event) -> None:
        if event.type == "token":
            return
        with self._lock:
            if event.type == "started":
                self._open(self._summarise(event))
            elif self._claim is None and self._summary and self._summary.outcome == "needs_answer":
                self._follow_question(self._summary, event)
            if self._claim and self._summary:
                self._record(self._summary, event)

    def _summarise(self, start: Started) -> Summary:
        return Summary(
            id=start.trace,
            conversation=self._conversation,
            started=time.time(),
            request=start.request,
            outcome="running",
        )

    def _follow_question(self, waiting: Summary, event: Event) -> None:
        if event.type == "answered":
            self._open(waiting.model_copy(update={"outcome": "running"}))
        elif event.type == "dragged" and self._store.is_waiting(waiting.id):
            # The request will go on from the table as this leaves it.
            self._store.append(waiting, [_moment(waiting, event)])

    def _open(self, summary: Summary) -> None:
        self._close()
        self._claim = self._store.claim(summary.id)
        self._summary = summary

    def _record(self, summary: Summary, event: Event) -> None:
        self._unwritten.append(_moment(summary, event))
        if event.type == "finished":
            result = event.result
            ending = {"outcome": result.outcome, "reply": result.reply, "seconds": result.seconds.total}
            summary = self._summary = summary.model_copy(update=ending)
        if event.type in _WRITE_AT:
            try:
                self._store.append(summary, self._unwritten)
            except BaseException:
                self._close()
                raise
            self._unwritten = []
        if event.type == "finished":
            self._close()

    def _close(self) -> None:
        if self._claim:
            self._claim.release()
        self._claim, self._unwritten = None, []


def _moment(summary: Summary, event: Event) -> Moment:
    return Moment(at=round(time.time() - summary.started, 4), event=event)
