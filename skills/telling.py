"""Questions about the table. Each skill returns a value, and words it in case the program answers with it."""

import math
from dataclasses import replace

from armchat import Robot, Things, skill
from armchat.plugins.contract import Described
from armchat.plugins.landmarks import landmarks
from armchat.plugins.wording import naming
from armchat.plugins.wording.describing import is_plain, kind_of
from armchat.plugins.wording.naming import all_called, called, centimetres, told_apart, whereabouts
from armchat.plugins.wording.phrase import Phrase, in_turn, phrase
from armchat.sim.table import TABLE, Table


@skill(examples={"how many blocks are in the tray?": 'answer(count("blocks in tray"))'})
def count(robot: Robot, things: Described) -> int:
    """How many objects fit."""
    names = robot.finder.all_fitting(things)
    return robot.tell(len(names), _how_many(robot, things, names))


@skill(
    examples={
        "if the tray is empty put red in it, otherwise in the blue bowl": (
            'if exists("empty tray"):\n    put("red block", inside("tray"))\n'
            'else:\n    put("red block", inside("blue bowl"))'
        )
    }
)
def exists(robot: Robot, things: Described) -> bool:
    """Whether anything fits."""
    names = robot.finder.all_fitting(things)
    return robot.tell(bool(names), _verdict(bool(names), _how_many(robot, things, names)))


@skill(examples={"what is in the blue bowl?": 'answer(which("objects in blue bowl"))'})
def which(robot: Robot, things: Described) -> list[str]:
    """The objects that fit."""
    names = robot.finder.all_fitting(things)
    if names:
        return robot.tell(names, phrase("tell.objects", objects=_singled_out(robot.table, names)))
    return robot.tell(names, phrase("motion.hand_empty" if "held" in things else "tell.none"))


@skill(examples={"where is the green block?": 'answer(where("green block"))'})
def where(robot: Robot, things: Described) -> list[list[float]]:
    """The position of each object that fits."""
    table, names = robot.table, robot.finder.all_fitting(things) or robot.find(things)
    places = [_situation(table, name, label) for name, label in zip(names, told_apart(table, names), strict=True)]
    return robot.tell([list(table[name].xy) for name in names], in_turn(places))


@skill
def color_of(robot: Robot, things: Things) -> str | list[str]:
    """An object's colour, or the colours of several."""
    colors = list(dict.fromkeys(robot.table[name].color for name in things))
    sentence = phrase("tell.color", n=len(things), colors=[phrase(f"color.{color}") for color in colors])
    return robot.tell(colors[0] if len(things) == 1 else colors, sentence)


@skill
def size_of(robot: Robot, things: Things) -> float | list[float]:
    """A block's edge or a container's radius, in metres; or those of several."""
    bodies = [robot.table[name] for name in things]
    sentences = [
        phrase("tell.edge", name=label, cm=centimetres(body.size), size=phrase(f"size.{naming.size_word(body)}"))
        if body.kind == "block"
        else phrase("tell.diameter", name=label, cm=centimetres(2 * body.size))
        for body, label in zip(bodies, told_apart(robot.table, things), strict=True)
    ]
    return robot.tell(bodies[0].size if len(bodies) == 1 else [body.size for body in bodies], in_turn(sentences))


@skill
def distance(robot: Robot, first: str, second: str = "") -> float:
    """The distance in metres between two things' centres, seen from above."""
    (a, *others) = landmarks(robot.finder, first, many=second in ("", first))
    robot.require(others or second, phrase("find.too_few", n=1, wanted=2))
    b = others[0] if others else landmarks(robot.finder, second, subject=a.name)[0]
    metres = math.dist(a.xy, b.xy)
    return robot.tell(metres, phrase("tell.distance", first=a.words, second=b.words, cm=centimetres(metres)))


@skill
def can_reach(robot: Robot, things: Described) -> bool:
    """Whether the arm reaches all of them."""
    table = robot.table
    texts = [things] if isinstance(things, str) else things
    marks = [mark for text in texts for mark in landmarks(robot.finder, text, many=True)]
    robot.finder.talk_of([mark.name for mark in marks if mark.name])
    if far := [mark.words for mark in marks if not table.is_reachable(*mark.xy)]:
        return robot.tell(False, _verdict(False, phrase("motion.too_far", names=far, n=len(far))))
    return robot.tell(True, _verdict(True, phrase("tell.reachable", names=[mark.words for mark in marks])))


@skill(examples={"is the red block in the tray?": 'answer(matches("red block", "in tray"))'})
def matches(robot: Robot, things: Things, condition: str) -> bool:
    """Whether a clause such as "left of bowl", or a word such as "empty" or "largest", is true of them all."""
    table = robot.table
    is_negated = condition.startswith("not ")
    wanted = robot.finder.read_condition(condition.removeprefix("not "))
    # Asked of every object of its kind, a clause keeps its plain meaning and a rank has rivals.
    wanted = replace(wanted, noun=table[things[0]].kind, plural=not wanted.ranks)
    fitting = [body.name for body in robot.finder.matches(wanted, "block")]
    verdict = all((name in fitting) != is_negated for name in things)
    sentences = [_state(table, name) for name in things[: naming.LONGEST_LIST]]
    return robot.tell(verdict, _verdict(verdict, in_turn(sentences)))


@skill(examples={"what do you see?": "answer(describe())"})
def describe(robot: Robot) -> str:
    """What is on the table."""
    table = robot.table
    sentences = [phrase("tell.table", objects=all_called(table, list(table.bodies)) or [phrase("where.nothing")])]
    sentences += [_state(table, block.name) for block in table.blocks if table.support(block.name) != TABLE]
    if far := [block.name for block in table.blocks if not table.can_reach(block.name)]:
        sentences.append(phrase("motion.too_far", names=all_called(table, far), n=len(far)))
    sentence = in_turn(sentences)
    return robot.tell(sentence.sentence("en"), sentence)


def _how_many(robot: Robot, things: Described, names: list[str]) -> Phrase:
    wanted = robot.finder.readable(things) if isinstance(things, str) else []
    kind = kind_of(wanted[0], len(names)) if len(wanted) == 1 else phrase("kind.object", n=len(names))
    if len(wanted) == 1 and is_plain(wanted[0]):
        return phrase("tell.count" if names else "tell.count_none", n=len(names), what=kind)
    if not names:
        return phrase("tell.count_none_such", what=kind)
    return phrase("tell.count_such", n=len(names), what=kind, objects=all_called(robot.table, names))


def _singled_out(table: Table, names: list[str]) -> list[Phrase]:
    labels = dict(zip(table.bodies, told_apart(table, list(table.bodies)), strict=True))
    return [labels[name] for name in names] if len(names) == 1 else all_called(table, names)


def _situation(table: Table, name: str, label: Phrase) -> Phrase:
    if table.support(name) != TABLE:
        return phrase("tell.is", name=label, where=whereabouts(table, name))
    spot = phrase(f"spot.{naming.region(table, name)}")
    return phrase("tell.lies", name=label, spot=spot, point=naming.coordinates(*table[name].xy))


def _state(table: Table, name: str) -> Phrase:
    if table[name].kind == "block":
        return _situation(table, name, called(table, name))
    contents = all_called(table, table.contents(name))
    return phrase("tell.holds" if contents else "tell.empty", name=called(table, name), objects=contents)


def _verdict(is_true: bool, reason: Phrase) -> Phrase:
    return in_turn([phrase("tell.yes" if is_true else "tell.no"), reason])
