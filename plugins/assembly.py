"""Puts a robot together for one run of one program."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from armchat.plugins.contract import Skill
from armchat.plugins.finder import Finder
from armchat.plugins.goals import Goal
from armchat.plugins.hand import Hand, Watcher
from armchat.plugins.memory import Memory
from armchat.plugins.mover import Mover
from armchat.plugins.pursuit import Pursuit
from armchat.plugins.rehearsal import Rehearsal, Script
from armchat.plugins.robot import Robot
from armchat.plugins.routines import Routines
from armchat.sim.stage import Stage
from armchat.sim.table import Table

MAX_MOTIONS = 400  # picks, places and pushes in one program


@dataclass(frozen=True)
class Setting:
    """All that a program's run depends on, apart from the table. `goals` are those of earlier steps."""

    skills: Mapping[str, Skill]
    routines: Routines
    first_table: Table
    memory: Memory = field(default_factory=Memory)
    answers: Mapping[str, list[str]] = field(default_factory=dict)
    goals: Sequence[Goal] = ()
    seed: int = 0
    repair: bool = True


def assemble(
    setting: Setting,
    stage: Stage,
    run_program: Callable[[str], None],
    rehearsed: Rehearsal | None = None,
    watcher: Watcher | None = None,
    motions: int = MAX_MOTIONS,
) -> Robot:
    """A robot that rehearses, or, given the rehearsal, one that is held to it."""
    script = Script(rehearsed)
    carriers = {entry.goal.support for entry in script.rehearsal.entries}
    mover = Mover(Hand(stage, watcher or Watcher(), motions), setting.repair or rehearsed is None, carriers=carriers)
    return Robot(
        Finder(stage, script, setting.memory, setting.answers),
        Pursuit(mover, script, list(setting.goals)),
        setting.skills,
        setting.routines,
        run_program,
        setting.first_table,
        Random(setting.seed),
    )
