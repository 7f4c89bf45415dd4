"""How a conversation is run."""

from typing import Literal

from pydantic import Field

from armchat.agent.result import Record

Strategy = Literal["auto", "code", "hierarchical", "tools"]


class Options(Record):
    """`model` is a `--model` value; None takes it from the settings. `confirm` waits for a yes before moving."""

    model: str | None = None
    strategy: Strategy = "auto"
    seed: int = Field(0, ge=0)
    pick_failure: float = Field(0.0, ge=0, le=1)
    place_noise: float = Field(0.0, ge=0, le=0.1)
    repair: bool = True
    confirm: bool = False
