"""Words goals and changes. Whatever is said here of the table is read from the table."""

from collections.abc import Collection, Sequence

from armchat.plugins.goals import Goal
from armchat.plugins.memory import has_moved
from armchat.plugins.wording.naming import as_subject, called, position_words
from armchat.plugins.wording.phrase import Phrase, in_turn, phrase
from armchat.sim.table import TABLE, Table


def goal_sentences(key: str, goals: Sequence[Goal], table: Table) -> list[Phrase]:
    """One sentence of the catalogue's `report` section for each tower, and for each place that blocks share."""
    towers = _towers(goals)
    stacked = {block for tower in towers for block in tower[1:]}
    sharing: dict[str, list[Goal]] = {}
    for goal in goals:
        if goal.block not in stacked:
            sharing.setdefault(goal.worded(table).words("en"), []).append(goal)
    sentences = [
        phrase(f"report.{key}", names=_subjects(alike, table), n=len(alike), where=alike[0].worded(table))
        for alike in sharing.values()
    ]
    for tower in towers:
        names = [called(table, block) for block in tower]
        sentences.append(phrase(f"report.{key}", names=names, n=len(tower), where=phrase("report.tower")))
    return sentences


def changes(before: Table, now: Table, among: Collection[str] | None = None) -> list[Phrase]:
    blocks = [block for block in now.blocks if among is None or block.name in among]
    moved = [block.name for block in blocks if block.name not in before or has_moved(before[block.name], block)]
    return [phrase("think.changed", name=called(now, name), where=position_words(now, name)) for name in moved]


def as_outdated(replies: Sequence[Phrase]) -> list[Phrase]:
    """Marks what was told of the table as told before the arm changed it."""
    return [phrase("report.earlier", told=in_turn([reply])) if _is_of_table(reply) else reply for reply in replies]


def _is_of_table(reply: Phrase) -> bool:
    return reply.key.startswith(("tell.", "sentences")) and reply.key != "tell.speed"


def _subjects(goals: list[Goal], table: Table) -> list[Phrase]:
    absent = [goal.label or called(table, goal.block) for goal in goals if goal.block not in table]
    return [*as_subject(table, [goal.block for goal in goals if goal.block in table]), *absent]


def _towers(goals: Sequence[Goal]) -> list[list[str]]:
    """Chains of three or more blocks, each simply on the one before."""
    upper = {g.support: g.block for g in goals if g.kind == "on" and g.support != TABLE and g.point is None}
    towers = [[base] for base in upper if base not in upper.values()]
    for tower in towers:
        while tower[-1] in upper:
            tower.append(upper.pop(tower[-1]))
    return [tower for tower in towers if len(tower) > 2]
