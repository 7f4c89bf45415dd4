"""The seven functions that a textbook program may call. They act at once, with no rehearsal and no later check."""

from collections.abc import Callable
from typing import Any

from pydantic import JsonValue, ValidationError, validate_call

from armchat.agent.events import Acted, Acting, Listener, Said
from armchat.agent.sandbox.errors import CallError, ProgramError
from armchat.plugins.wording.phrase import phrase
from armchat.sim.errors import MotionError
from armchat.sim.world import World

MAX_MOTIONS = 20  # picks and places in one run of a program
NAMES = ("get_object_names", "get_obj_pos", "is_reachable", "holding", "pick", "place", "say")


class Functions:
    """The host's side of one run of a program."""

    def __init__(self, world: World, emit: Listener) -> None:
        self._world, self._emit = world, emit
        self._motions = 0

    def call(self, name: str, args: list[Any], kwargs: dict[str, Any], line: int) -> JsonValue:
        function: Callable[..., JsonValue] = getattr(self, name)
        try:
            return function(*args, **kwargs)
        except MotionError as error:
            details = {key: each if isinstance(each, str) else f"{each:.2f}" for key, each in error.details.items()}
            raise CallError(phrase(f"motion.{error.code}", **details).words("en"), token=line) from None
        except ValidationError as error:
            raise ProgramError(f"wrong arguments for {name}: {error.errors()[0]['msg']}", line) from None

    @validate_call
    def get_object_names(self) -> list[str]:
        return list(self._world.table().bodies)

    @validate_call
    def get_obj_pos(self, name: str) -> list[float]:
        return list(self._world.table()[name].xy)

    @validate_call
    def is_reachable(self, x: float, y: float) -> bool:
        return self._world.table().is_reachable(x, y)

    @validate_call
    def holding(self) -> str | None:
        return self._world.table().holding

    @validate_call
    def pick(self, name: str) -> None:
        self._begin("pick", name)
        has_it = self._world.pick(name)
        self._emit(Acted(name="pick", object=name, ok=has_it))
        if not has_it:
            raise CallError(f"{name} slipped, and the hand is empty", token=0)

    @validate_call
    def place(self, x: float, y: float) -> None:
        name = self._world.table().holding or ""
        self._begin("place", name)
        self._world.place(x, y)
        self._emit(Acted(name="place", object=name, ok=True))

    @validate_call
    def say(self, text: Any) -> None:
        self._emit(Said(text=str(text)))

    def _begin(self, name: str, block: str) -> None:
        self._motions += 1
        if self._motions > MAX_MOTIONS:
            raise ProgramError(f"the program made more than {MAX_MOTIONS} motions", kind="limit")
        self._emit(Acting(name=name, object=block))
