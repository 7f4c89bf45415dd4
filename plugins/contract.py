"""The skill contract: `@skill`, and the argument types that turn descriptions into objects."""

import builtins
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated, Any, ParamSpec, TypeVar, get_type_hints, overload

from pydantic import AfterValidator, ConfigDict, PydanticUserError, TypeAdapter, ValidationError, ValidationInfo

from armchat.plugins.faults import Fault

if TYPE_CHECKING:
    from armchat.plugins.robot import Robot

P = ParamSpec("P")
R = TypeVar("R")

MARK = "armchat_skill"
_RESERVED = {*dir(builtins), "math", "np", "SkillError"}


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


def is_callable_name(name: str) -> bool:
    """Whether programs could call a skill by this name, and lose nothing by it."""
    return name.isidentifier() and not name.startswith("_") and name not in _RESERVED


@dataclass(frozen=True)
class _Mark:
    examples: Mapping[str, str]
    scene: str | None


@overload
def skill(function: Callable[P, R], /) -> Callable[P, R]: ...
@overload
def skill(
    *, examples: Mapping[str, str] | None = None, scene: str | None = None
) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def skill(function: Any = None, /, *, examples: Mapping[str, str] | None = None, scene: str | None = None) -> Any:
    """Marks a function as a skill.

    `examples` maps requests to the programs that serve them. `armchat skills check` runs them on `scene`, which is a
    scene's name or a TOML file beside the skill's. With none, it looks for a scene that suits.
    """

    def mark(function: Callable[P, R]) -> Callable[P, R]:
        if not inspect.isfunction(inspect.unwrap(function)):
            raise ContractError("@skill goes on a function, and takes its examples as examples={REQUEST: PROGRAM}")
        setattr(function, MARK, _Mark(examples or {}, scene))
        return function

    return mark if function is None else mark(function)


@dataclass(frozen=True)
class Skill:
    """A marked function, as the agent sees it: without its first parameter, the robot."""

    function: Callable[..., Any]
    origin: str
    builtin: bool = False

    @property
    def defect(self) -> Fault | None:
        """Why the function cannot be a skill, if it cannot."""
        try:
            self._check_function()
            self._check_parameters()
            _ = self.adapters
        except ContractError as error:
            return self.fault(f"{self.name} {error}")
        return None

    def fault(self, message: str) -> Fault:
        return Fault(str(self.file), self.line, message)

    @property
    def file(self) -> Path:
        return Path(inspect.unwrap(self.function).__code__.co_filename)

    @property
    def line(self) -> int:
        """That of its first decorator."""
        return int(inspect.unwrap(self.function).__code__.co_firstlineno)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def summary(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").partition("\n\n")[0].split())

    @property
    def examples(self) -> dict[str, str]:
        return dict(getattr(self.function, MARK).examples)

    @property
    def scene(self) -> str | None:
        mark: _Mark = getattr(self.function, MARK)
        return mark.scene

    @property
    def acts(self) -> bool:
        """Whether it is called for what it does, not for a value."""
        return self.hints.get("return", type(None)) is type(None)

    @cached_property
    def hints(self) -> dict[str, Any]:
        """The robot's own is left out, so `Robot` may be imported for type checking only."""
        function = inspect.unwrap(self.function)
        wanted = {*self.signature.parameters, "return"}
        annotations = {name: hint for name, hint in function.__annotations__.items() if name in wanted}
        try:
            return get_type_hints(SimpleNamespace(__annotations__=annotations), function.__globals__, None, True)
        except Exception as error:
            raise ContractError(f"has an annotation that cannot be evaluated: {error}") from None

    @cached_property
    def signature(self) -> inspect.Signature:
        full = inspect.signature(self.function)
        return full.replace(parameters=list(full.parameters.values())[1:])

    @cached_property
    def adapters(self) -> dict[str, TypeAdapter[Any]]:
        return {name: _adapter(name, self.hints[name]) for name in self.signature.parameters}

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

    def _check_function(self) -> None:
        if not is_callable_name(self.name):
            raise ContractError("needs another name: programs cannot call this one, or use it for something else")
        lazy = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
        if any(is_lazy(self.function) for is_lazy in lazy):
            raise ContractError("must be a plain function, with no async or yield")
        examples = getattr(self.function, MARK).examples
        if not (isinstance(examples, Mapping) and all(isinstance(x, str) for pair in examples.items() for x in pair)):
            raise ContractError("must give its examples as {REQUEST: PROGRAM}, both strings")

    def _check_parameters(self) -> None:
        first = next(iter(inspect.signature(self.function).parameters.values()), None)
        if first is None or not (first.name == "robot" or "Robot" in str(first.annotation)):
            raise ContractError("must take `robot: Robot` as its first parameter")
        for name, parameter in self.signature.parameters.items():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                raise ContractError(f"must take a list instead of {parameter}")
            if name not in self.hints:
                raise ContractError(f"needs a type annotation on `{name}`, such as `{name}: Thing`")


def _adapter(parameter: str, hint: Any) -> TypeAdapter[Any]:
    """Of a 1-tuple, since pydantic takes no config for a bare model."""
    try:
        adapter: TypeAdapter[Any] = TypeAdapter(tuple[hint], config=ConfigDict(allow_inf_nan=False))
        adapter.json_schema()
    except (PydanticUserError, TypeError):
        kinds = "Thing, Things, Place, str, int, float, bool, Literal or a list"
        raise ContractError(f"gives `{parameter}` a type that no program can pass; use {kinds}") from None
    return adapter
