"""Answering, asking, declining and small talk."""

from typing import Any, Literal

from armchat import Robot, Things, skill
from armchat.plugins.errors import Declined, Question
from armchat.plugins.wording.naming import all_called
from armchat.plugins.wording.phrase import has_entry, in_turn, phrase, verbatim

Remark = Literal["greeting", "thanks", "goodbye", "identity", "wellbeing", "praise", "complaint", "remark", "cancel"]
LONGEST_REASON = 300  # characters


@skill
def answer(robot: Robot, value: Any) -> None:
    """Answer the user with a value that the program computed."""
    if robot.telling.answer(value, robot.table):
        robot.say(str(value))


@skill(examples={"pour me some tea": 'decline("beyond my skills")'})
def decline(robot: Robot, reason: str) -> None:
    """Give the request up, with nothing moved."""
    if has_entry("decline", reason):
        raise Declined(phrase(f"decline.{reason}"))
    raise Declined(phrase("tell.declined", text=reason[:LONGEST_REASON]))


@skill
def ask(robot: Robot, text: str, options: list[str] | None = None) -> str:
    """Ask the user, before anything moves, and return the answer."""
    return robot.ask(text, options or [])


@skill
def ask_where(robot: Robot, things: Things) -> None:
    """Ask where blocks should go, when the request does not say."""
    names = all_called(robot.table, robot.within_reach(things))
    raise Question("where", "where", phrase("ask.where", names=names))


@skill
def ask_what(robot: Robot) -> None:
    """Ask for the request again, when it makes no sense."""
    raise Question("what", "", phrase("ask.what"))


@skill(examples={"hello!": 'chat("greeting")'})
def chat(robot: Robot, kind: Remark) -> None:
    """Reply to a remark that asks for no action."""
    robot.reply(phrase(f"chat.{kind}"))


@skill
def abilities(robot: Robot) -> str:
    """What the robot can do."""
    sentences = [phrase("tell.abilities")]
    if extras := [verbatim(name) for name, found in robot.registry.items() if not found.builtin]:
        sentences.append(phrase("tell.plugins", names=extras))
    sentence = in_turn(sentences)
    return robot.tell(sentence.sentence("en"), sentence)


@skill
def recap(robot: Robot) -> str:
    """What the robot last did, and why."""
    sentence = in_turn(robot.memory.recap or [phrase("tell.no_recap")])
    return robot.tell(sentence.sentence("en"), sentence)
