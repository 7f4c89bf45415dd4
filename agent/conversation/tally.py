"""A request's figures, added up from its events."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel, PrivateAttr

from armchat.agent import events
from armchat.agent.result import Action, Exchange, Seconds, Tokens


class Tally(BaseModel):
    """A listener. It outlasts a question, and its clock stands still until the answer comes."""

    questions: list[Exchange] = []
    said: list[str] = []
    programs: list[str] = []
    actions: list[Action] = []
    model_calls: int = 0
    tokens: Tokens = Tokens()
    model_seconds: float = 0.0
    physics_seconds: float = 0.0
    earlier_seconds: float = 0.0
    first_motion: float | None = None
    _began: float = PrivateAttr(default_factory=time.perf_counter)
    _motion_began: float = 0.0

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Prompted():
                self.model_calls += 1
            case events.Replied():
                used = event.completion or {}
                self.model_seconds += event.seconds
                self.tokens = Tokens(
                    prompt=self.tokens.prompt + used.get("prompt_tokens", 0),
                    completion=self.tokens.completion + used.get("completion_tokens", 0),
                )
            case events.Wrote():
                self.programs.append(event.program)
            case events.Said():
                self.said.append(event.text)
            case events.Asked():
                self.questions.append(Exchange(text=event.text, options=event.options))
            case events.Answered():
                self._began = time.perf_counter()
                self.questions[-1] = self.questions[-1].model_copy(update={"answer": event.answer})
            case events.Acting():
                self.first_motion = self.first_motion or self._elapsed()
                self._motion_began = time.perf_counter()
            case events.Acted():
                self.physics_seconds += time.perf_counter() - self._motion_began
                self.actions.append(Action(name=event.name, object=event.object, ok=event.ok))

    @contextmanager
    def physics(self) -> Iterator[None]:
        """Times physics that is part of no action."""
        began = time.perf_counter()
        try:
            yield
        finally:
            self.physics_seconds += time.perf_counter() - began

    def stop_clock(self) -> Seconds:
        total = self.earlier_seconds = self._elapsed()
        self.first_motion = self.first_motion or total
        spans = {"total": total, "model": self.model_seconds, "physics": self.physics_seconds}
        return Seconds(first_motion=round(self.first_motion, 4), **{k: round(v, 4) for k, v in spans.items()})

    def _elapsed(self) -> float:
        return self.earlier_seconds + time.perf_counter() - self._began
