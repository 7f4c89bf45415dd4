"""The one stream that the terminal, the chat and the trace store all consume.

An event's `text` is its line of the inner monologue, in the user's language, and is empty when it has none.
Text may quote users, models and scene files, so it is never markup.
"""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from armchat.agent.options import Options
from armchat.agent.result import Record, Result

Json = dict[str, Any]
Job = Literal["plan", "program", "rewrite", "function", "answer", "tools", "alternative"]


class _Event(Record):
    text: str = ""


class Fork(Record):
    """Where a request branches off `trace`: before step `at`, with this state of the graph and this much done."""

    trace: str
    at: int
    state: Json
    tally: Json


class Started(_Event):
    """A request begins. `snapshot` names the world in the store; `memory` is the conversation so far."""

    type: Literal["started"] = "started"
    trace: str
    conversation: str
    request: str
    program: str | None = None
    language: str
    scene: str
    options: Options
    snapshot: str
    memory: Json
    routines: dict[str, str] = {}
    fork: Fork | None = None


class Entered(_Event):
    type: Literal["entered"] = "entered"
    node: str


class Left(_Event):
    """A node has finished. `update` is what it changed in the state, which is the next node's input."""

    type: Literal["left"] = "left"
    node: str
    seconds: float
    update: Json


class Planned(_Event):
    type: Literal["planned"] = "planned"
    steps: list[str]
    skipped: list[str]


class StepEnded(_Event):
    """`index` counts from 0 in the latest plan."""

    type: Literal["step_ended"] = "step_ended"
    index: int
    ok: bool


class Prompted(_Event):
    type: Literal["prompted"] = "prompted"
    job: Job
    model: str
    tuned: bool
    messages: list[Json]


class Token(_Event):
    """A piece of the model's reply as it is written. Not stored."""

    type: Literal["token"] = "token"
    piece: str


class Replied(_Event):
    """`completion` has the fields of `Completion`. It is None if the call failed (`error`) or found no alternative."""

    type: Literal["replied"] = "replied"
    completion: Json | None
    error: str | None = None
    seconds: float


class Wrote(_Event):
    type: Literal["wrote"] = "wrote"
    program: str


class Rehearsed(_Event):
    """The verdict on a program. `ending` is the twin's last table, if anything moved on it."""

    type: Literal["rehearsed"] = "rehearsed"
    ok: bool
    ending: Json | None = None


class Asked(_Event):
    """Any of `options` answers it, and so does free text. `labels` word them; `objects` are those to highlight."""

    type: Literal["asked"] = "asked"
    options: list[str]
    labels: list[str]
    objects: list[str]


class Answered(_Event):
    """`options` are those from here on: they may have changed while the question waited."""

    type: Literal["answered"] = "answered"
    answer: str
    options: Options | None = None


class Acting(_Event):
    type: Literal["acting"] = "acting"
    name: str
    object: str


class Acted(_Event):
    type: Literal["acted"] = "acted"
    name: str
    object: str
    ok: bool


class Said(_Event):
    """The program's own words, which nothing has checked."""

    type: Literal["said"] = "said"


class Dragged(_Event):
    """Someone moved a block, just before this control step of the world."""

    type: Literal["dragged"] = "dragged"
    step: int
    object: str
    x: float
    y: float


class Stopped(_Event):
    """The user stopped the request: at this control step if the arm was moving, and otherwise in `node`."""

    type: Literal["stopped"] = "stopped"
    step: int
    node: str


class Observed(_Event):
    type: Literal["observed"] = "observed"
    ok: bool


class Recovering(_Event):
    type: Literal["recovering"] = "recovering"
    how: Literal["repair", "rewrite", "replan"]


class Shapes(_Event):
    """What to draw: sent when a request starts and whenever the bodies change. See `World.shapes`."""

    type: Literal["shapes"] = "shapes"
    shapes: list[Json]


class Frame(_Event):
    """Every body's position and quaternion as little-endian float32; 50 a second while someone watches."""

    model_config = Record.model_config | {"ser_json_bytes": "base64", "val_json_bytes": "base64"}

    type: Literal["frame"] = "frame"
    time: float
    poses: bytes


class Finished(_Event):
    """The turn is over. After `needs_answer`, the same trace goes on with `Answered` and finishes again."""

    type: Literal["finished"] = "finished"
    result: Result


Event = Annotated[
    Started
    | Entered
    | Left
    | Planned
    | StepEnded
    | Prompted
    | Token
    | Replied
    | Wrote
    | Rehearsed
    | Asked
    | Answered
    | Acting
    | Acted
    | Said
    | Dragged
    | Stopped
    | Observed
    | Recovering
    | Shapes
    | Frame
    | Finished,
    Field(discriminator="type"),
]
Listener = Callable[[Event], None]
EVENTS: TypeAdapter[Event] = TypeAdapter(Event)
