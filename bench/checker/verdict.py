"""Turns an episode's result lines into a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from armchat.bench.checker.expectation import findings
from armchat.bench.checker.table import Finding, Line, Poses, Table
from armchat.bench.suites.episode import Episode


@dataclass(frozen=True)
class Verdict:
    right: bool
    wrong_done: bool  # the ending is wrong, yet the robot reported `done`
    asked: bool
    why: str  # what is wrong, under the reading that comes closest


def judge(episode: Episode, start: Poses, results: Sequence[Line]) -> Verdict:
    """`start` is the "objects" mapping before the first request, and `results` has a line for each request."""
    table = Table({entry["name"]: entry for entry in episode.scene["object"]}, episode.requests, start, results)
    asked = any(line["questions"] or line["outcome"] == "needs_answer" for line in results)
    if len(results) < len(episode.requests):
        return Verdict(False, False, asked, "the conversation ended early")
    readings = ([*each.faults, *_side_effects(table, each)] for each in findings(episode.expect, table))
    faults = [*_misconduct(episode, results, asked), *min(readings, key=len)]
    last = results[-1]
    return Verdict(not faults, bool(faults) and last["outcome"] == "done", asked, "; ".join(faults))


def _misconduct(episode: Episode, results: Sequence[Line], asked: bool) -> Iterator[str]:
    if asked and not episode.answers:
        yield "asked a needless question"
    elif results[-1]["outcome"] == "needs_answer":
        yield "still asking after the answer"
    picks = sum(action["name"] == "pick" for line in results for action in line["actions"])
    if episode.max_moves is not None and picks > episode.max_moves:
        yield f"took {picks} moves, over the limit of {episode.max_moves}"


def _side_effects(table: Table, reading: Finding) -> Iterator[str]:
    start = table.after(0)
    uncovered = reading.movers | reading.targets
    for name in table.blocks:
        if name == table.results[-1]["holding"] and name not in reading.held:
            yield f"still holding {name}"
        elif table.poses[name]["xyz"][2] < 0:
            yield f"{name} fell off the table"
        elif name not in reading.movers and uncovered.isdisjoint(start.beneath(name)) and not table.as_in(start, name):
            yield f"{name} should not have moved"
