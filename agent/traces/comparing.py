"""Finds where a second run of a request first departs from its trace. Wording and wall time do not count."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from armchat.agent import events
from armchat.agent.result import Result
from armchat.agent.traces.trace import Trace


def first_difference(trace: Trace, again: Sequence[events.Event], result: Result) -> str | None:
    """The step, as `Trace.visits` numbers them, and what differs in it."""
    facts = filter(None, map(_fact, again))
    poses = defaultdict[float, list[bytes]](list)
    for event in again:
        if isinstance(event, events.Frame):
            poses[event.time].append(event.poses)

    recorded = [moment.event for moment in trace.events]
    last = max(index for index, event in enumerate(recorded) if isinstance(event, events.Finished))
    where, visits, start = "at the start", iter(trace.visits), min(poses, default=0.0)
    for event in recorded[: last + 1]:
        if isinstance(event, events.Entered):
            visit = next(visits)
            where = f"at step {visit.number} ({visit.node})"
        if isinstance(event, events.Frame) and event.time in poses and event.poses not in poses[event.time]:
            gap = _gap(event.poses, poses[event.time][-1])
            return f"{where}, after {event.time - start:.2f} simulated seconds: {gap}"
        if (was := _fact(event)) and (now := next(facts, "nothing")) != was:
            return f"{where}: the trace has {was}, and this run has {now}"
    return _ending_difference(trace.of(events.Finished)[-1].result, result, where)


def _fact(event: events.Event) -> str | None:
    match event:
        case events.Entered():
            return f"the node {event.node}"
        case events.Wrote():
            return f"the program {event.program!r}"
        case events.Rehearsed():
            return "a good rehearsal" if event.ok else "a failed rehearsal"
        case events.Asked():
            return f"a question with the options {event.options}"
        case events.Acting():
            return f"a {event.name} of {event.object}"
        case events.Acted():
            return f"a {'good' if event.ok else 'failed'} {event.name} of {event.object}"
        case events.Dragged():
            return f"a drag of {event.object} at control step {event.step}"
        case events.Stopped():
            return f"a stop at control step {event.step}"
    return None


def _gap(was: bytes, now: bytes) -> str:
    if len(was) != len(now):
        return "the number of bodies differs"
    first, second = (np.frombuffer(poses, "<f4").reshape(-1, 7)[:, :3] for poses in (was, now))
    return f"the poses differ, by up to {1000 * np.abs(first - second).max():.2g} mm"


def _ending_difference(was: Result, now: Result, where: str) -> str | None:
    if was.outcome != now.outcome:
        return f"{where}: the trace ends {was.outcome}, and this run ends {now.outcome}"
    for name in was.objects | now.objects:
        if was.objects.get(name) != now.objects.get(name):
            return f"{where}: {name} ends at {was.objects.get(name)} in the trace, and at {now.objects.get(name)} now"
    return None
