"""The systems that can be measured, and the model that each one gets."""

from dataclasses import dataclass

from armchat.agent.models.selection import check_spec
from armchat.agent.options import Strategy
from armchat.agent.settings import Settings
from armchat.sim.errors import ArmchatError

UNTUNED = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct"

STRATEGIES: dict[str, Strategy] = {
    "armchat": "auto",
    "armchat-untuned": "auto",
    "code": "code",
    "hierarchical": "hierarchical",
    "tools": "tools",
}
TEXTBOOK = ("textbook-code", "textbook-planner")
DESIGNS = (*STRATEGIES, *TEXTBOOK)
_NEED_INSTRUCTIONS = ("tools", *TEXTBOOK)  # which the embedded model does not read


@dataclass(frozen=True)
class System:
    """`name` is what the user typed: a design, perhaps with `@MODEL`."""

    name: str
    design: str
    model: str


def choose(name: str, model: str | None, settings: Settings) -> System:
    """The system of this name. `model` is the run's `--model`."""
    design, _, own = name.partition("@")
    if design not in DESIGNS:
        raise ArmchatError(f"There is no system {design!r}. Choose from {', '.join(DESIGNS)}, or write SYSTEM@MODEL.")
    if design == "armchat-untuned" or (design in _NEED_INSTRUCTIONS and model in (None, "local")):
        model = UNTUNED
    spec = own or model or settings.default_model
    if spec == "local" and design in _NEED_INSTRUCTIONS:
        raise ArmchatError(f"{design} needs a model that follows instructions. Write it without @local.")
    check_spec(spec, settings)
    return System(name, design, spec)
