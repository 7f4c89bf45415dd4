"""How a list of traces, and one trace, look in a terminal."""

import json
import textwrap
from collections.abc import Sequence
from datetime import datetime

from rich.console import Console
from rich.text import Text

from armchat.agent import events
from armchat.agent.traces.trace import Summary, Trace
from armchat.app.cli.terminal import badge, console, inert, one_line, styled
from armchat.app.cli.transcript import Transcript

_OUTCOME_WIDTH = len("needs_answer")
_REQUEST_CHARS = 200


def print_list(summaries: Sequence[Summary]) -> None:
    out = console()
    lines = [_line(summary) for summary in summaries]
    for line in lines if out.is_terminal else []:
        line.truncate(out.width, overflow="ellipsis")
    if lines:
        out.print(Text("\n").join(lines))


def print_trace(trace: Trace, *, prompts: bool) -> None:
    """Each node in turn, numbered as `traces fork --at` counts them, with what happened in it."""
    out = console()
    start, transcript = trace.start, Transcript(out)
    out.print(_line(trace.summary))
    facts = {"scene": start.scene} | start.options.model_dump(exclude_defaults=True) | {"seed": start.options.seed}
    if prompted := trace.of(events.Prompted):
        facts["model"] = prompted[0].model
    if start.fork:
        facts["forked from"] = f"{start.fork.trace} at step {start.fork.at}"
    out.print(one_line(", ".join(f"{name} {value}" for name, value in facts.items())), style="dim")
    out.print()
    visits = iter(trace.visits)
    for moment in trace.events:
        event = moment.event
        if isinstance(event, events.Entered):
            visit = next(visits)
            took = "" if visit.seconds is None else f"  {visit.seconds * 1000:,.0f} ms"
            transcript.heading(Text.assemble((f"{visit.number} {one_line(visit.node)}", "bold"), (took, "dim")))
        transcript(event)
        if prompts:
            _print_exchange(out, event)
    if trace.result is None:
        transcript.heading(badge(trace.summary.outcome))


def _line(summary: Summary) -> Text:
    when = f"  {datetime.fromtimestamp(summary.started):%Y-%m-%d %H:%M}  "
    outcome = badge(summary.outcome)
    outcome.align("left", _OUTCOME_WIDTH)
    origin = "(imported) " if summary.imported else ""
    request = one_line(summary.request[:_REQUEST_CHARS])
    return Text.assemble(summary.id, (when, "dim"), outcome, (f"{summary.seconds:6.1f} s  {origin}", "dim"), request)


def _print_exchange(out: Console, event: events.Event) -> None:
    if isinstance(event, events.Prompted):
        for message in event.messages:
            _print_message(out, f"{event.job} prompt, {message.get('role')}", message.get("content") or message)
    elif isinstance(event, events.Replied):
        completion = event.completion or {}
        _print_message(out, f"reply, {event.seconds:.2f} s", event.error or completion.get("text") or completion)


def _print_message(out: Console, title: str, body: object) -> None:
    text = body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
    out.print(styled(f"  [{title}]", "magenta"))
    out.print(textwrap.indent(inert(text), "    "))
