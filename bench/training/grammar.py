"""Draws requests and their programs from the rules of one language."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

from armchat.bench.training.rules import PHRASES, SLOT, Rule, Slot, Text, read_rules, section_of

COLORS = ("red", "blue", "green", "yellow", "orange", "purple", "pink", "cyan", "brown", "gray", "white", "black")
COLORED_THING = re.compile(rf"({'|'.join(COLORS)}) (?:block|one|(bowl))|(tray)")
REDRAWS = 8  # A section with one meaning can never give two different draws.
PLAIN = {"B": "b", "T": "b"}

Draws = Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Example:
    request: str
    program: str
    before: str = ""
    asked: str = ""
    origin: str = ""


class Grammar:
    def __init__(self, language: str, *extra: Path) -> None:
        self.language = language
        paths = dict.fromkeys(path.resolve() for path in (*sorted((PHRASES / language).glob("*.txt")), *extra))
        self.sections, self.problems = read_rules(paths)
        self._totals = {
            name: list(itertools.accumulate(rule.weight for rule in rules)) for name, rules in self.sections.items()
        }

    def pick(self, section: str, random: Random) -> Rule:
        return random.choices(self.sections[section], cum_weights=self._totals[section])[0]

    def draw(self, section: str, random: Random) -> tuple[str, str]:
        """Words from a slot's section, and their meaning."""
        rule = self.pick(section, random)
        draws = self.fill(rule, random) if rule.slots else {}
        words = say(rule.request, draws, random)
        return words, words if rule.program is None else write(rule.program, draws)

    def example(self, rule: Rule, random: Random) -> Example:
        draws = self.fill(rule, random)
        request = neaten(say(rule.request, draws, random))
        context = write(rule.context, draws)
        before, asked = ("", context) if rule.section == "answer" else (context, "")
        return Example(request, canonical(write(rule.program or "", draws)), canonical(before), asked, rule.origin)

    def wrap(self, section: str, request: str, random: Random) -> str:
        rule = self.pick(section, random)
        return neaten(say(rule.request, self.fill(rule, random, {"R": (request, "")}), random))

    def fill(self, rule: Rule, random: Random, given: Draws | None = None, *, plain: bool = False) -> Draws:
        """A draw for each slot. No two mean the same, or mention the same object."""
        draws = dict(given or {})
        taken: set[object] = set()
        for slot in rule.slots:
            if slot in draws:
                continue
            section = slot if slot in self.sections else section_of(slot)
            if plain or (rule.context and f"{{{slot}}}" in rule.context):
                section = PLAIN.get(section, section)
            for _ in range(REDRAWS):
                draws[slot] = self.draw(section, random)
                meaning = draws[slot][1]
                mentions = {meaning, *COLORED_THING.findall(meaning)} if meaning else set()
                if taken.isdisjoint(mentions):
                    break
            taken |= mentions
        return draws


def say(text: Text, draws: Draws, random: Random) -> str:
    words = ""
    for part in text:
        if isinstance(part, str):
            words += part
        elif isinstance(part, Slot):
            words += draws[part.name][0]
        else:
            words += say(part.options[int(random.random() * len(part.options))], draws, random)
    return words


def write(program: str, draws: Draws) -> str:
    return SLOT.sub(lambda slot: draws[slot[1]][1], program) if draws else program


def neaten(request: str) -> str:
    """Mend the seams between a rule's pieces."""
    request = " ".join(request.split()).replace(" ,", ",")
    request = re.sub(r"(?<=[?!？！。])[.,。、]|(?<=[^.]\.)[.,](?!\.)", "", request)
    return re.sub(r"\b([Aa]) (?=orange|empty|other|amber|indigo|aqua|emerald|apple|egg|onion)", r"\1n ", request)


def canonical(program: str) -> str:
    """One spelling for one meaning: no list inside a list, and a loop over groups on one line."""
    program = re.sub(r"(for g in .*:)\n +(.*)$", r"\1 \2", program)
    return re.sub(r'(\[(?:"[^"]*", )*)\[([^][]*)\]', r"\1\2", program)
