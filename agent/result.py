"""What a request came to."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Outcome = Literal["done", "partial", "answered", "needs_answer", "refused", "stopped", "failed"]


class Record(BaseModel):
    """Immutable data that goes to and from JSON."""

    model_config = ConfigDict(frozen=True)


class Exchange(Record):
    """A question that the robot asked, and the user's answer if there was one."""

    text: str
    options: list[str]
    answer: str | None = None


class Action(Record):
    """One real attempt at a motion, and whether the world showed that it worked."""

    name: str
    object: str
    ok: bool


class Pose(Record):
    """An object's centre in metres, its yaw in degrees, and what it rests on (None when held)."""

    xyz: tuple[float, float, float]
    yaw: float
    on: str | None


class Tokens(Record):
    prompt: int = 0
    completion: int = 0


class Seconds(Record):
    """Wall time, less any wait for the user. `first_motion` ends at a reply or question if that comes first."""

    total: float = 0.0
    model: float = 0.0
    physics: float = 0.0
    first_motion: float = 0.0


class Result(Record):
    """`reply` holds only what was measured or computed; `said` holds the program's own, unverified words."""

    id: str
    request: str
    outcome: Outcome
    reply: str
    questions: list[Exchange]
    said: list[str]
    skipped: list[str]
    programs: list[str]
    actions: list[Action]
    objects: dict[str, Pose]
    holding: str | None
    model_calls: int
    tokens: Tokens
    seconds: Seconds
    sim_seconds: float
    trace: str

    @property
    def ok(self) -> bool:
        return self.outcome in ("done", "answered")
