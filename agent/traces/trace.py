"""What the store keeps of a request."""

import secrets
from typing import Annotated, Literal, TypeVar, get_args

from pydantic import Field

from armchat.agent.events import Answered, Entered, Event, Finished, Left, Started
from armchat.agent.result import Outcome, Record, Result

Status = Outcome | Literal["running", "interrupted"]
STATUSES: tuple[str, ...] = tuple(name for part in get_args(Status) for name in get_args(part))
Id = Annotated[str, Field(pattern=r"^[0-9a-z]{1,32}$")]

_ID_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # without those that look alike
_ID_LENGTH = 8
_Kind = TypeVar("_Kind")


def new_id() -> str:
    """A fresh name for a trace or a conversation."""
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(_ID_LENGTH))


class Summary(Record):
    """A trace's line in a list. `started` is Unix time; `seconds` leaves out any wait for the user."""

    id: Id
    conversation: str
    started: float = Field(ge=0, lt=2**34)
    request: str
    outcome: Status
    reply: str = ""
    seconds: float = Field(default=0.0, ge=0, allow_inf_nan=False)
    imported: bool = False


class Conversation(Record):
    """`title` is its first request, and `updated` is Unix time."""

    id: str
    title: str
    updated: float


class Moment(Record):
    """An event, and the seconds of wall time from the start of the request to it."""

    at: float = Field(allow_inf_nan=False)
    event: Event


class Visit(Record):
    """One pass through a node. `number` counts from 1; `seconds` is None if the node did not finish."""

    number: int
    node: str
    seconds: float | None = None


class Trace(Record):
    """One request. Its first event is always `Started`."""

    summary: Summary
    events: list[Moment]

    def of(self, kind: type[_Kind]) -> list[_Kind]:
        """The events of one kind, in order."""
        return [moment.event for moment in self.events if isinstance(moment.event, kind)]

    @property
    def start(self) -> Started:
        return self.of(Started)[0]

    @property
    def result(self) -> Result | None:
        """The latest result, which a running or interrupted request lacks."""
        turns = [moment.event for moment in self.events if isinstance(moment.event, Finished | Answered)]
        return turns[-1].result if turns and isinstance(turns[-1], Finished) else None

    @property
    def visits(self) -> list[Visit]:
        """The path through the graph: one visit for each `Entered`."""
        visits: list[Visit] = []
        for moment in self.events:
            if isinstance(moment.event, Entered):
                visits.append(Visit(number=len(visits) + 1, node=moment.event.node))
            elif isinstance(moment.event, Left) and visits:
                visits[-1] = visits[-1].model_copy(update={"seconds": moment.event.seconds})
        return visits
