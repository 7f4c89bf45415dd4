"""One `[[object]]` of a scene file: its keys, and the checks that need no other object."""

import unicodedata
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from armchat.sim.body import TABLE, TABLE_HALF_WIDTH, Kind

COLORS = {
    "red": (0.86, 0.18, 0.16),
    "blue": (0.15, 0.39, 0.88),
    "green": (0.18, 0.66, 0.30),
    "yellow": (0.97, 0.82, 0.14),
    "orange": (0.96, 0.52, 0.11),
    "purple": (0.54, 0.27, 0.78),
    "pink": (0.96, 0.55, 0.72),
    "cyan": (0.16, 0.78, 0.85),
    "brown": (0.50, 0.32, 0.18),
    "gray": (0.52, 0.54, 0.57),
    "white": (0.96, 0.96, 0.95),
    "black": (0.10, 0.10, 0.11),
}
BLOCK_SIZES = {"small": 0.03, "medium": 0.04, "large": 0.05}
DEFAULT_SIZES = {"block": BLOCK_SIZES["medium"], "bowl": 0.07, "tray": 0.11}
SIZE_LIMITS = {"block": (0.02, 0.10), "bowl": (0.03, 0.30), "tray": (0.03, 0.30)}  # m
MAX_NAME_LENGTH = 100


def fold(word: Any) -> Any:
    """A word with its letter case, character width and surrounding space evened out."""
    return unicodedata.normalize("NFKC", word).strip().casefold() if isinstance(word, str) else word


def fold_keys(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    folded = {fold(key): value for key, value in entry.items()}
    if len(folded) < len(entry):
        raise ValueError("a key is given twice, in different letter case")
    return folded


Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Coordinate = Annotated[Number, Field(ge=-TABLE_HALF_WIDTH, le=TABLE_HALF_WIDTH)]


class SceneObject(BaseModel):
    """Metres and degrees. `offset` moves a block from the centre of what it is `on`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
    kind: Annotated[Kind, BeforeValidator(fold)]
    color: Annotated[str, BeforeValidator(fold)]
    at: tuple[Coordinate, Coordinate] | None = None
    on: str | None = None
    offset: tuple[Coordinate, Coordinate] | None = None
    size: Number
    yaw: Number = 0.0

    @model_validator(mode="before")
    @classmethod
    def _fill_size(cls, entry: Any) -> Any:
        entry = fold_keys(entry)
        if isinstance(entry, dict) and entry.get("size") is None:
            return entry | {"size": DEFAULT_SIZES.get(str(fold(entry.get("kind"))), DEFAULT_SIZES["block"])}
        return entry

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if not name.strip() or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
            raise ValueError("it must be one line of visible text")
        if fold(name) == TABLE:
            raise ValueError("that name is kept for the table itself; choose another")
        return name.strip()

    @field_validator("color")
    @classmethod
    def _check_color(cls, color: str) -> str:
        color = "gray" if color == "grey" else color
        if color not in COLORS:
            raise ValueError(f"use one of {', '.join(COLORS)}")
        return color

    @model_validator(mode="after")
    def _check_keys_agree(self) -> Self:
        smallest, largest = SIZE_LIMITS[self.kind]
        if not smallest <= self.size <= largest:
            raise ValueError(f"size is {self.size:g}, but a {self.kind}'s must be from {smallest} to {largest} metres")
        if (self.at is None) == (self.on is None):
            raise ValueError('give exactly one of `at = [x, y]` and `on = "name"`')
        if self.on is not None and self.kind != "block":
            raise ValueError(f"a {self.kind} is fixed to the table; give it `at` instead of `on`")
        if self.offset is not None and self.on is None:
            raise ValueError("`offset` goes with `on`; remove it, or move `at`")
        return self
