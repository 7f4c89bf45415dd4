"""A run of events as two compressed blobs: the events as JSON, and the poses taken out of their frames."""

import json
import zlib
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from pydantic_core import to_json

from armchat.agent.events import EVENTS, Frame
from armchat.agent.traces.trace import Moment

_LEVEL = 1  # zlib's fastest: a request waits while it is recorded


def compress(data: bytes) -> bytes:
    return zlib.compress(data, _LEVEL)


def pack(moments: Sequence[Moment]) -> tuple[bytes, bytes]:
    """A frame's row is [at, time, bytes of poses]; any other event's is [at, event]."""
    rows = [(m.at, m.event.time, len(m.event.poses)) if m.event.type == "frame" else (m.at, m.event) for m in moments]
    frames = [m.event.poses for m in moments if m.event.type == "frame"]
    poses, width = b"".join(frames), max([1, *map(len, frames)])
    # One byte of one coordinate changes little from frame to frame, so columns compress far better than rows.
    return compress(to_json(rows)), compress(b"".join(poses[column::width] for column in range(width)))


def unpack(events: bytes, poses: bytes) -> list[Moment]:
    rows: list[list[Any]] = json.loads(zlib.decompress(events))
    sizes = [row[2] for row in rows if len(row) == 3]
    columns, width = BytesIO(zlib.decompress(poses)), max([1, *sizes])
    joined = bytearray(sum(sizes))
    for column in range(width):
        joined[column::width] = columns.read(len(range(column, len(joined), width)))
    frames = BytesIO(joined)
    return [
        Moment(at=at, event=Frame(time=body, poses=frames.read(*size)) if size else EVENTS.validate_python(body))
        for at, body, *size in rows
    ]
