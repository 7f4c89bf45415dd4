"""Invented skills, and requests for them. A file holds skills, each followed by its requests, indented:

    weigh(block: Thing) -> float | Its summary. | the example's request | the example's program
      a fresh request | the arguments that the skill should get, as `stand_in.spelt` writes them

A skill's five requests are of the kinds in `WORDINGS`, in that order.
"""

from dataclasses import dataclass, field
from pathlib import Path

from armchat.bench.suites.episode import Episode
from armchat.bench.suites.written import read_scene

WORDINGS = ("the example's key word", "the example's key word", "other words", "other words", "Japanese")
SETS = ("final", "dev", "crowd")
SCENE = (
    "red .34 .14, blue .36 -.14, green .44 .08, yellow .30 .00, purple .32 -.24, white_bowl .58 .16, gray_tray .58 -.17"
)

_SOURCE = '''\
from typing import Literal

from armchat import Place, Robot, Thing, Things, skill
from armchat.bench.plugins.stand_in import stand_in


@skill(examples={example!r})
def {name}(robot: Robot, {rest}:
    """{summary}"""
    return stand_in({name!r}, {acts}, **locals())
'''


@dataclass(frozen=True)
class Invented:
    """`calls` maps each fresh request to the call that serves it."""

    signature: str
    summary: str
    example: dict[str, str]
    calls: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    def install(self, folder: Path) -> None:
        """As a user would: one file in a folder of skills."""
        rest, acts = self.signature.partition("(")[2], "->" not in self.signature
        source = _SOURCE.format(name=self.name, rest=rest, summary=self.summary, example=self.example, acts=acts)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{self.name}.py").write_text(source, encoding="utf-8")

    def episodes(self) -> list[Episode]:
        """They are judged by the call, so they expect nothing of the table."""
        shared = {"suite": "new skills", "scene": read_scene(SCENE), "expect": "free(blocks)"}
        return [
            Episode.model_validate({"id": f"{self.name}-{number}", "group": kind, "requests": [request], **shared})
            for number, (request, kind) in enumerate(zip(self.calls, WORDINGS, strict=True), 1)
        ]


def invented(*sets: str) -> list[Invented]:
    """The skills of some of `SETS`."""
    skills: list[Invented] = []
    for name in sets:
        for line in Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines():
            fields = [part.strip() for part in line.split("|")]
            if line.startswith(" "):
                skills[-1].calls[fields[0]] = f"{skills[-1].name}({fields[1]})"
            elif line and not line.startswith("#"):
                skills.append(Invented(fields[0], fields[1], {fields[2]: fields[3]}))
    return skills
