"""Watches an episode as it is played: drags the block that it says to, and stops a robot that is over its moves."""

from collections.abc import Sequence
from typing import Protocol

from armchat.agent.events import Acted, Dragged, Event, Listener, Prompted, Replied
from armchat.agent.result import Result
from armchat.bench.runner.attempt import Call
from armchat.bench.suites.episode import Episode
from armchat.sim.table import Table


class Contestant(Protocol):
    """What an episode needs of a `Session`, which the baselines offer too."""

    listener: Listener | None

    @property
    def table(self) -> Table: ...
    def send(self, text: str, answers: Sequence[str] = (), id: str = "") -> Result: ...
    def drag(self, name: str, x: float, y: float) -> None: ...
    def stop(self) -> None: ...


class Referee:
    """A listener."""

    def __init__(self, episode: Episode, contestant: Contestant) -> None:
        self.picks = 0
        self.dragged: str | None = None
        self._episode, self._contestant = episode, contestant
        self._places = 0
        self._job = ""
        self._calls: list[Call] = []

    def __call__(self, event: Event) -> None:
        match event:
            case Prompted():
                self._job = event.job
            case Replied():
                reply = event.completion or {}
                text, confidence = reply.get("text", ""), reply.get("confidence")
                self._calls.append(
                    Call(job=self._job, text=text, confidence=confidence, error=event.error, seconds=event.seconds)
                )
            case Acted(name="pick"):
                self.picks += 1
                if self._episode.max_moves is not None and self.picks > self._episode.max_moves:
                    self._contestant.stop()
            case Acted(name="place", ok=True):
                self._places += 1
                self._disturb(event.object)
            case Dragged():
                self.dragged = event.object

    def take_calls(self) -> list[Call]:
        """The model's replies since this was last asked."""
        calls, self._calls = self._calls, []
        return calls

    def _disturb(self, block: str) -> None:
        """A drag fails while the hand is over its spot, so it is tried after each place until it happens."""
        disturbance = self._episode.disturbance
        if disturbance and self._places >= disturbance.after_places and self.dragged is None:
            self._contestant.drag(block, *disturbance.to)
