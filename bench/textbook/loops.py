"""The textbook's two control loops. Each calls a request a success if no exception was raised."""

import time
from dataclasses import asdict, dataclass
from typing import Any

from armchat.agent import events
from armchat.agent.models.model import Message, Model, ModelError
from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.sandbox import Sandbox
from armchat.agent.writing.replies import plan_in, programs_in
from armchat.bench.textbook import prompting
from armchat.bench.textbook.functions import NAMES, Functions
from armchat.sim.world import World

REWRITES = 2
REWRITES_A_STEP = 1
REPLANS = 2
MAX_TOKENS = 512

_TEXTS = {"type": "array", "items": {"type": "string"}, "maxItems": 12}
_PLAN_SCHEMA = {
    "type": "object",
    "properties": {"steps": _TEXTS, "skipped": _TEXTS},
    "required": ["steps", "skipped"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Loops:
    """Each returns the last error, or None for success."""

    world: World
    model: Model
    sandbox: Sandbox
    emit: events.Listener

    def code(self, task: str, rewrites: int = REWRITES) -> str | None:
        """Write a program and run it. After a failure, the model sees the error and the positions."""
        messages = prompting.for_program(task, self.world.table())
        for attempt in range(1 + rewrites):
            program = next(iter(programs_in(self._consult("rewrite" if attempt else "program", messages))), "")
            if (error := self._run(program)) is None:
                break
            messages = [*messages, *prompting.for_rewrite(task, self.world.table(), program, error)]
        return error

    def planner(self, request: str) -> str | None:
        """Plan, then write and run each step. A step that fails twice goes back to the planner."""
        finished: list[str] = []
        error = None
        for _ in range(1 + REPLANS):
            messages = prompting.for_plan(request, self.world.table(), finished, error)
            if (plan := plan_in(self._consult("plan", messages, json_schema=_PLAN_SCHEMA))) is None:
                error = "the reply held no plan"
                continue
            self.emit(events.Planned(steps=[step.do for step in plan.steps], skipped=plan.skipped))
            for reason in plan.skipped:
                self.emit(events.Said(text=reason))
            for step in plan.steps:
                if error := self.code(step.do, REWRITES_A_STEP):
                    error = f"{step.do}: {error}"
                    break
                finished.append(step.do)
            else:
                return None
        return error

    def _run(self, program: str) -> str | None:
        self.emit(events.Wrote(program=program))
        try:
            self.sandbox.run(program, functions=NAMES, call=Functions(self.world, self.emit).call)
        except ProgramError as error:
            self.emit(events.Observed(ok=False, text=str(error)))
            return str(error)
        return None

    def _consult(self, job: events.Job, messages: list[Message], **options: Any) -> str:
        self.emit(events.Prompted(job=job, model=self.model.name, tuned=False, messages=messages))
        began = time.perf_counter()
        try:
            completion = self.model.complete(messages, max_tokens=MAX_TOKENS, **options)
        except ModelError as error:
            self.emit(events.Replied(completion=None, error=str(error), seconds=time.perf_counter() - began))
            raise
        self.emit(events.Replied(completion=asdict(completion), seconds=time.perf_counter() - began))
        return completion.text
