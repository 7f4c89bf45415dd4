"""How a conversation is run."""

from typing import Any, Literal

from pydantic import ConfigDict, Field, ValidationError

from armchat.agent.result import Record
from armchat.sim.errors import ArmchatError

Strategy = Literal["auto", "code", "hierarchical", "tools"]


class Options(Record):
    """`model` is a `--model` value; None takes it from the settings. `confirm` waits for a yes before moving."""

    model_config = ConfigDict(extra="forbid")

    model: str | None = None
    strategy: Strategy = "auto"
    seed: int = Field(0, ge=0)
    pick_failure: float = Field(0.0, ge=0, le=1)
    place_noise: float = Field(0.0, ge=0, le=0.1)
    repair: bool = True
    confirm: bool = False


def checked_options(values: dict[str, Any]) -> Options:
    try:
        return Options.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ArmchatError(f"Bad option {fault['loc'][0]}: {fault['msg']}.") from None
