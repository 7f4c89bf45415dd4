"""The skill contract: `@skill`, and the argument types that turn descriptions into objects."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ParamSpec, TypeVar, get_type_hints, overload

from pydantic import AfterValidator, ConfigDict, TypeAdapter, ValidationError, ValidationInfo

if TYPE_CHECKING:
    from armchat.plugins.robot import Robot

P = ParamSpec("P")
R = TypeVar("R")

MARK = "armchat_examples"


def _one(description: str, info: ValidationInfo) -> str:
    robot: Robot = info.context  # type: ignore[assignment]
    return robot.the(description)


def _many(described: str | list[str], info: ValidationInfo) -> list[str]:
    robot: Robot = info.context  # type: ignore[assignment]
    return robot.find(described)


Described = str | list[str]
"""One or more descriptions, just as the program gave them."""

Thing = Annotated[str, AfterValidator(_one)]
"""One object's name. The program may pass a description, which is resolved before the skill runs."""

if TYPE_CHECKING:
    Things = list[str]
else:
    Things = Annotated[Described, AfterValidator(_many)]
    """Objects' names, at least one. The program may pass a description or a list of them."""


class ArgumentError(Exception):
    """A call does not fit the skill's signature. The program has to be rewritten, so it cannot catch this."""


class ContractError(Exception):
    """A function is marked as a skill but cannot be one."""


@overload
def skill(function: Callable[P, R], /) -> Callable[P, R]: ...
@overload
def skill(*, examples: Mapping[str, str] | None = None) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def skill(function: Any = None, /, *, examples: Mapping[str, str] | None = None) -> Any:
    """Marks a function as a skill. `examples` maps requests to the programs that serve them."""

    def mark(function: Callable[P, R]) -> Callable[P, R]:
        setattr(function, MARK, dict(examples or {}))
        return function

    return mark(function) if function else mark


@dataclass(frozen=True)
class Skill:
    """A marked function, as the agent sees it: without its first parameter, the robot."""

    function: Callable[..., Any]
    origin: str
    builtin: bool = False

    def __post_init__(self) -> None:
        parameters = list(inspect.signature(self.function).parameters.values())
        if not parameters:
            raise ContractError(f"{self.name} must take the robot as its first parameter")
        for parameter in parameters[1:]:
            if parameter.name not in self.hints:
                raise ContractError(f"{self.name}: the parameter {parameter.name} needs a type annotation")
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                raise ContractError(f"{self.name}: take a list instead of *{parameter.name}")

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def summary(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").partition("\n\n")[0].split())

    @property
    def examples(self) -> dict[str, str]:
        return dict(getattr(self.function, MARK))

    @property
    def acts(self) -> bool:
        """Whether it is called for what it does, not for a value."""
        return self.hints.get("return", type(None)) is type(None)

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @cached_property
    def signature(self) -> inspect.Signature:
        full = inspect.signature(self.function)
        return full.replace(parameters=list(full.parameters.values())[1:])

    @cached_property
    def adapters(self) -> dict[str, TypeAdapter[Any]]:
        finite = ConfigDict(allow_inf_nan=False)
        return {name: TypeAdapter(tuple[self.hints[name]], config=finite) for name in self.signature.parameters}  # type: ignore[name-defined]

    def bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> inspect.BoundArguments:
        try:
            return self.signature.bind(*args, **kwargs)
        except TypeError as error:
            raise ArgumentError(f"{self.name}: {error}") from None

    def __call__(self, robot: "Robot", /, *args: Any, **kwargs: Any) -> Any:
        """Checks the arguments, resolves the descriptions among them, and runs the skill."""
        bound = self.bind(args, kwargs)
        bound.apply_defaults()
        for name, value in bound.arguments.items():
            if value is None and self.signature.parameters[name].default is None:
                continue
            try:
                (bound.arguments[name],) = self.adapters[name].validate_python((value,), context=robot)
            except ValidationError as error:
                raise ArgumentError(f"{self.name}: {name} is {value!r:.60}: {error.errors()[0]['msg']}") from None
        return self.function(robot, *bound.args, **bound.kwargs)
