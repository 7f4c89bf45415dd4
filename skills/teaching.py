"""Routines: requests that the user has named, to ask for again in any conversation."""

from armchat import Robot, skill
from armchat.plugins.errors import Refusal
from armchat.plugins.routines import MAX_NAME_CHARS, plain
from armchat.plugins.wording.describing import quoted
from armchat.plugins.wording.phrase import Phrase, in_turn, phrase


@skill
def remember(robot: Robot, name: str) -> None:
    """Save the last request's program as a routine, once the user has seen it."""
    program = robot.memory.last_done
    robot.require(program, phrase("routine.nothing_done"))
    robot.require(0 < len(plain(name)) <= MAX_NAME_CHARS, phrase("routine.bad_name", n=MAX_NAME_CHARS))
    question = (
        "routine.replace" if robot.decide("known", lambda: bool(robot.routines.program(name))) else "routine.confirm"
    )
    if robot.ask(phrase(question, name=quoted(name), program=program), ["yes", "no"]) == "no":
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
