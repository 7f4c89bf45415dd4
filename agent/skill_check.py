"""Tries skills as their author would: each example is validated, rehearsed and run under physics."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from armchat.agent.engine import Engine
from armchat.agent.result import Result
from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.validator import check
from armchat.agent.session import Session
from armchat.agent.settings import Settings
from armchat.plugins.contract import Skill
from armchat.plugins.faults import Fault
from armchat.plugins.registry import Registry
from armchat.sim.builtin_scenes import scattered
from armchat.sim.errors import ArmchatError
from armchat.sim.scene import COLORS, Scene, load_scene, scene_names

MOST_QUESTIONS = 5
MADE_TO_MEASURE = "made for the example"
_NAMED_OBJECT = re.compile(rf"({'|'.join(COLORS)})[ _](block|bowl)")


@dataclass(frozen=True)
class Trial:
    """One example's run. It passed if there is no `fault`."""

    skill: str
    request: str
    scene: str
    reply: str
    fault: Fault | None


def try_examples(registry: Registry, skills: Iterable[Skill]) -> Iterator[Trial]:
    """In a home of its own, so that the user's traces and routines are left alone."""
    with tempfile.TemporaryDirectory() as home, Engine(Settings(home=Path(home))) as engine:
        engine.registry = registry
        registry.take_new_faults()  # the caller reports them
        for skill in skills:
            for request, program in skill.examples.items():
                yield _trial(engine, skill, request, program)


def _trial(engine: Engine, skill: Skill, request: str, program: str) -> Trial:
    """A refusal only shows that the scene does not suit, so the next is tried."""

    def trial(scene: str, reply: str, ok: bool = False) -> Trial:
        where = f" on the scene {scene}" if scene else ""
        fault = Fault(str(skill.file), _line_of(request, skill), f'the example "{request}" fails{where}: {reply}')
        return Trial(skill.name, request, scene, reply, None if ok else fault)

    try:
        if skill.name not in [call.name for call in check(program, engine.registry.skills).calls]:
            return trial("", f"its program does not call {skill.name}")
        unsuited = []
        for name, scene in _scenes(skill, program):
            result = _run(engine, scene, program)
            if result.outcome not in ("refused", "partial"):
                return trial(name, result.reply, result.ok)
            unsuited.append((name, result))
    except ProgramError as error:
        return trial("", error.message)
    except ArmchatError as error:
        return trial("", str(error))
    for name, result in unsuited:
        if result.outcome == "partial":
            return trial(name, result.reply, ok=True)
    name, result = unsuited[0]
    hint = "" if skill.scene else " No other scene suits it either; name one with @skill(scene=...)."
    return trial(name, result.reply + hint)


def _run(engine: Engine, scene: Scene, program: str) -> Result:
    """Each question gets its first option."""
    answers: list[str] = []
    while True:
        result = Session(scene, engine=engine).execute(program, answers)
        if result.outcome != "needs_answer" or not result.questions[-1].options or len(answers) == MOST_QUESTIONS:
            return result
        answers.append(result.questions[-1].options[0])


def _scenes(skill: Skill, program: str) -> Iterator[tuple[str, Scene]]:
    if skill.scene:
        yield skill.scene, load_scene(skill.file.parent / skill.scene if skill.scene.endswith(".toml") else skill.scene)
        return
    yield "default", load_scene("default")
    yield MADE_TO_MEASURE, _made_to_measure(program)
    yield from ((name, load_scene(name)) for name in scene_names() if name != "default")


def _made_to_measure(program: str) -> Scene:
    """The blocks and bowls that the program names by colour, and the default scene's tray."""
    named = dict.fromkeys([*_NAMED_OBJECT.findall(program), ("red", "block")])
    colors = {kind: [color for color, its_kind in named if its_kind == kind] for kind in ("block", "bowl")}
    layout = scattered(Random(0), blocks=len(colors["block"]), bowls=len(colors["bowl"][:3]))
    objects = [entry.model_dump(exclude_unset=True) for entry in load_scene("default").objects if entry.kind == "tray"]
    for entry in layout.objects:
        color = colors[entry.kind].pop(0)
        objects.append({"name": f"{color}_{entry.kind}", "kind": entry.kind, "color": color, "at": entry.at})
    return Scene.model_validate({"object": objects})


def _line_of(request: str, skill: Skill) -> int:
    lines = skill.file.read_text(encoding="utf-8", errors="replace").splitlines()
    return next((n for n, line in enumerate(lines, 1) if n >= skill.line and request in line), skill.line)
