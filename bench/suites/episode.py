"""One benchmark episode: a table, what the user types, and how things should end."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Disturbance(BaseModel):
    """After the robot's nth place, someone drags a block that it has already placed to a free spot."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    after_places: int = Field(ge=1)
    to: tuple[float, float]


class Episode(BaseModel):
    """The robot sees `scene`, `requests` and, when it asks, `answers`. The rest is for the runner and the checker."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    suite: str
    group: str
    language: Literal["en", "ja"] = "en"
    scene: dict[str, Any]  # shaped like a scene file: {"object": [...]}
    seed: int = 0
    requests: list[str] = Field(min_length=1)  # typed in order, in one conversation
    answers: list[str] = []  # typed in order, one for each question
    expect: str  # in the language of armchat.bench.checker
    pick_failure: float = Field(default=0, ge=0, le=1)  # chance that a grasp slips
    place_noise: float = Field(default=0, ge=0)  # standard deviation, m
    max_moves: int | None = None  # attempted picks
    disturbance: Disturbance | None = None
    should_ask: bool | None = None  # None where asking and acting are both sensible
