"""A trace as a file of JSON Lines, to be taken to another machine. Whatever comes back is untrusted.

The first line is the header, and each later line is one event with its time.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field, ValidationError

from armchat.agent.events import Event, Finished, Frame, Started
from armchat.agent.result import Record
from armchat.agent.traces.database import FORMAT
from armchat.agent.traces.store import Store, snapshot_key
from armchat.agent.traces.trace import Moment, Summary, Trace, new_id
from armchat.sim.errors import ArmchatError

MAX_BYTES = 50_000_000
MAX_EVENTS = 100_000
_MAX_SNAPSHOT_BYTES = 50_000  # compressed; a table with 40 objects takes about 6,000
_POSE_BYTES = 7 * 4  # a position and a quaternion in float32


class _Version(Record):
    armchat: Literal["trace"]
    format: int


class _Header(_Version):
    """`events` counts the lines that follow, so that a file cut short is noticed. `snapshot` is the first table."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    summary: Summary
    events: int
    snapshot: bytes = Field(max_length=_MAX_SNAPSHOT_BYTES)


class _MalformedError(Exception):
    pass


def export(store: Store, id: str) -> str:
    trace = store.trace(id)
    snapshot = store.snapshot(trace.start.snapshot)
    header = _Header(armchat="trace", format=FORMAT, summary=trace.summary, events=len(trace.events), snapshot=snapshot)
    return "".join(f"{line.model_dump_json()}\n" for line in (header, *trace.events))


def import_file(store: Store, path: Path) -> Summary:
    """Add a file's trace to the store. It keeps its id if that is free, and joins no conversation."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        trace, snapshot = _read(data)
    except OSError as error:
        raise ArmchatError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except _MalformedError as error:
        raise ArmchatError(f"Cannot import {path}: {error}.") from None
    id = new_id() if store.has(trace.summary.id) else trace.summary.id
    outcome = trace.result.outcome if trace.result else "interrupted"
    names = {"id": id, "conversation": new_id(), "request": trace.start.request}
    summary = trace.summary.model_copy(update=names | {"outcome": outcome, "imported": True})
    store.put_snapshot(id, snapshot)
    store.append(summary, [Moment(at=m.at, event=_renamed(m.event, summary)) for m in trace.events])
    return summary


def _read(data: bytes) -> tuple[Trace, bytes]:
    if len(data) > MAX_BYTES:
        raise _MalformedError(f"it is past the limit of {MAX_BYTES:,} bytes")
    lines = data.removeprefix(b"\xef\xbb\xbf").strip().split(b"\n", MAX_EVENTS + 1)
    if len(lines) > MAX_EVENTS + 1:
        raise _MalformedError(f"it is past the limit of {MAX_EVENTS:,} events")
    header = _read_header(lines[0])
    moments = list(_read_moments(lines[1:]))
    if len(moments) != header.events:
        raise _MalformedError(f"it has {len(moments)} of its {header.events} events. Copy or export it again")
    trace = Trace(summary=header.summary, events=moments)
    if len(trace.of(Started)) != 1 or moments[0].event is not trace.start:
        raise _MalformedError("its events must begin with its only `started`. Export it again")
    if snapshot_key(header.snapshot) != trace.start.snapshot:
        raise _MalformedError("its table is damaged. Copy or export it again")
    return trace, header.snapshot


def _read_header(line: bytes) -> _Header:
    try:
        version = _Version.model_validate_json(line)
    except ValidationError:
        raise _MalformedError("it is not a trace. Make one with `armchat traces export ID -o FILE.jsonl`") from None
    if version.format > FORMAT:
        raise _MalformedError(f"it has format {version.format}, and this armchat reads {FORMAT}. Upgrade armchat")
    try:
        return _Header.model_validate_json(line)
    except ValidationError as error:
        raise _damaged(1, error) from None


def _read_moments(lines: list[bytes]) -> Iterable[Moment]:
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        try:
            # Writing turns NaN and infinity into null, which the second reading refuses where a number is due.
            moment = Moment.model_validate_json(Moment.model_validate_json(line).model_dump_json())
        except ValueError as error:
            raise _damaged(number, error) from None
        if isinstance(moment.event, Frame) and len(moment.event.poses) % _POSE_BYTES:
            raise _damaged(number, ValueError("a pose is cut short"))
        yield moment


def _damaged(line: int, error: ValueError) -> _MalformedError:
    cause = str(error)
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))} {fault['msg']}".strip()
    return _MalformedError(f"line {line} is damaged ({cause:.200}). Copy or export it again")


def _renamed(event: Event, summary: Summary) -> Event:
    match event:
        case Started():
            return event.model_copy(update={"trace": summary.id, "conversation": summary.conversation})
        case Finished():
            return event.model_copy(update={"result": event.result.model_copy(update={"trace": summary.id})})
    return event
