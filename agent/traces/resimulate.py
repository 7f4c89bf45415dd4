"""Runs a recorded request again, through the real graph, sandbox and physics, with no model."""

from dataclasses import dataclass

from armchat.agent.engine import Engine
from armchat.agent.events import Event
from armchat.agent.result import Result, Tokens
from armchat.agent.traces.comparing import first_difference
from armchat.agent.traces.playback import Playback, RecordedModel
from armchat.agent.traces.restoring import distrusting, restored, scratch_engine
from armchat.agent.traces.trace import Trace
from armchat.sim.errors import ArmchatError


@dataclass(frozen=True)
class Verdict:
    """What the second run came to, and where it first departs from the trace, if it does."""

    result: Result
    difference: str | None


def resimulate(engine: Engine, id: str) -> Verdict:
    """It leaves no trace of its own, and changes no conversation or routine."""
    trace = engine.store.trace(id)
    if trace.result is None:
        raise ArmchatError(
            f"Trace {id} is {trace.summary.outcome}, so it has no ending to check. "
            f"`armchat traces fork {id}` runs it afresh."
        )
    with distrusting(trace.summary), scratch_engine(engine, trace.start.routines) as scratch:
        result, events = run_again(trace, engine.store.snapshot(trace.start.snapshot), scratch)
        difference = first_difference(trace, events, result)
    as_recorded = {"id": trace.result.id, "trace": id, "model_calls": 0, "tokens": Tokens()}
    return Verdict(result.model_copy(update=as_recorded), difference)


def run_again(trace: Trace, snapshot: bytes, scratch: Engine) -> tuple[Result, list[Event]]:
    model = RecordedModel(trace)
    playback = Playback(trace, restored(scratch, trace.start, snapshot, model), model)
    return playback.run(), playback.events
