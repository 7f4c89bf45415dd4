"""What a worker may tell the host. A program may have taken the worker over, so nothing here is taken on trust."""

import json
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter

from armchat.agent.sandbox.errors import Kind, ProgramError
from armchat.agent.sandbox.limits import MAX_PROGRAM_CHARS
from armchat.agent.sandbox.values import to_json

_Bounded = AfterValidator(to_json)
_Text = Annotated[str, _Bounded]
_Line = Annotated[int, Field(ge=0, le=MAX_PROGRAM_CHARS)]


class Ready(BaseModel, frozen=True):
    type: Literal["ready"]
    confinement: str | None


class Called(BaseModel, frozen=True):
    type: Literal["call"]
    name: str
    args: Annotated[list[Any], _Bounded]
    kwargs: Annotated[dict[str, Any], _Bounded]
    line: _Line


class Finished(BaseModel, frozen=True):
    type: Literal["finished"]
    value: Annotated[Any, _Bounded]
    output: _Text
    cpu_seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Failed(BaseModel, frozen=True):
    type: Literal["failed"]
    message: _Text
    line: _Line | None
    kind: Kind
    token: int | None


Message = Ready | Called | Finished | Failed
_MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def broken_protocol() -> ProgramError:
    return ProgramError("the program's process sent a message that makes no sense", kind="crash")


def parse(line: bytes) -> Message:
    try:
        return _MESSAGE.validate_python(json.loads(line), strict=True)
    except (ValueError, RecursionError):
        raise broken_protocol() from None
