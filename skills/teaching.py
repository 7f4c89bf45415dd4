"""Routines: requests that the user has named, to ask for again in any conversation."""

import re

from armchat import Robot, skill
from armchat.plugins.errors import Refusal
from armchat.plugins.routines import MAX_NAME_CHARS, can_be_a_name, plain
from armchat.plugins.wording.describing import quoted
from armchat.plugins.wording.phrase import Phrase, in_turn, phrase

_CALL = re.compile(r"""^routine\(["'](.*)["']\)$""", re.MULTILINE)


@skill
def remember(robot: Robot, name: str) -> None:
    """Save the last request's program as a routine, once the user has seen it."""
    robot.require(robot.memory.last_done, phrase("routine.nothing_done"))
    robot.require(can_be_a_name(name), phrase("routine.bad_name", n=MAX_NAME_CHARS))
    earlier = robot.decide("earlier", lambda: robot.routines.program(name))
    # A routine that is extended under its own name must not come to call itself.
    program = _CALL.sub(
        lambda call: earlier if earlier and plain(call[1]) == plain(name) else call[0], robot.memory.last_done
    )
    question = phrase("routine.replace" if earlier else "routine.confirm", name=quoted(name), program=program)
    if robot.ask(question, ["yes", "no"]) != "yes":
        robot.reply(phrase("chat.cancel"))
        return
    if not robot.rehearsing:
        robot.routines.save(name, program)
    robot.reply(phrase("routine.saved", name=quoted(name)))


@skill
def routine(robot: Robot, name: str) -> None:
    """Run a saved routine."""
    robot.run_program(_program(robot, name))


@skill
def forget(robot: Robot, name: str) -> None:
    """Delete a saved routine."""
    _program(robot, name)
    if not robot.rehearsing:
        robot.routines.forget(name)
    robot.reply(phrase("routine.forgotten", name=quoted(name)))


@skill
def routines(robot: Robot) -> list[str]:
    """The names of the saved routines."""
    return robot.tell(robot.routines.names(), _known(robot))


def _program(robot: Robot, name: str) -> str:
    if program := robot.decide(f"routine {name}", lambda: robot.routines.program(name)):
        return program
    raise Refusal(in_turn([phrase("routine.unknown", name=quoted(name)), _known(robot)]))


def _known(robot: Robot) -> Phrase:
    names = [quoted(name) for name in robot.routines.names()]
    return phrase("routine.known", names=names) if names else phrase("routine.none")
