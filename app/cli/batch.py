"""The file that `run --batch` takes: one conversation a line."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from armchat.agent.session import checked_request
from armchat.app.cli.files import read_text
from armchat.app.cli.terminal import complain
from armchat.sim.errors import ArmchatError
from armchat.sim.scene import load_scene

MAX_BATCH_CHARS = 20_000_000
_EXAMPLE = '{"requests": ["put the red block in the tray"]}'


class Case(BaseModel):
    """A missing `id` is the line's number. A missing `scene` or `seed` is the command line's."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    scene: str
    seed: int = Field(ge=0)
    requests: list[str] = Field(min_length=1)
    answers: list[str] = []


def read_batch(path: Path, *, scene: str, seed: int) -> list[Case]:
    """Every case, each checked along with its scene, so that a bad line stops the batch before anything runs."""
    cases, unknown = [], set[str]()
    for number, line in enumerate(read_text(path, MAX_BATCH_CHARS).split("\n"), 1):
        if not line.strip():
            continue
        try:
            keys = _parse(line)
            cases.append(_check({"id": str(number), "scene": scene, "seed": seed} | keys))
        except ArmchatError as error:
            raise ArmchatError(f"{path}, line {number}: {error}") from None
        unknown |= keys.keys() - Case.model_fields.keys()
    if not cases:
        raise ArmchatError(f"{path} is empty. Write one conversation a line, such as {_EXAMPLE}")
    if unknown:
        complain(f"{path}: ignoring {sorted(unknown)}. The keys are {', '.join(Case.model_fields)}.", "Warning")
    return cases


def _parse(line: str) -> dict[str, Any]:
    try:
        keys = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise ArmchatError(f"not JSON ({cause}). Each line is one object, such as {_EXAMPLE}") from None
    if not isinstance(keys, dict):
        raise ArmchatError(f"not an object. Each line is one, such as {_EXAMPLE}")
    return {key: value for key, value in keys.items() if value not in (None, "")}


def _check(keys: dict[str, Any]) -> Case:
    try:
        case = Case.model_validate(keys)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ArmchatError(f"`{fault['loc'][0]}`: {fault['msg']}. A line looks like {_EXAMPLE}") from None
    for text in (*case.requests, *case.answers):
        checked_request(text)
    load_scene(case.scene, case.seed)
    return case
