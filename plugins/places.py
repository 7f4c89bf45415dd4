"""A place, as a program names it. What it refers to is worked out when a block is sent there."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, FiniteFloat, model_validator

Amount = str | FiniteFloat | None
"""Such as "10 cm" or "a little". A number is in metres."""

PlaceKind = Literal[
    "on",
    "inside",
    "under",
    "left_of",
    "right_of",
    "behind",
    "in_front_of",
    "next_to",
    "between",
    "around",
    "at",
    "corner_near",
    "corner_far",
    "toward",
    "away_from",
    "spot_of",
    "point",
]


class Place(BaseModel):
    """`of` describes an object or names a spot; `between` also takes `other`, and `point` takes `xy`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: PlaceKind
    of: str = ""
    other: str = ""
    amount: Amount = None
    xy: tuple[FiniteFloat, FiniteFloat] = (0.0, 0.0)

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, value: Any) -> Any:
        """A description stands for "on or in that", and [x, y] for a point."""
        if isinstance(value, str):
            return {"kind": "on", "of": value}
        return {"kind": "point", "xy": value[:2]} if isinstance(value, list | tuple) else value
