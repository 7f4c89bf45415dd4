"""Picks the plugin skills and routines to show to the embedded model, which was never taught them.

Each line slows the reply, so an ordinary request should get none. A skill is shown when the request says its name,
or is closer in meaning to it than to anything built in.
"""

import logging
import re
from collections.abc import Collection, Iterable

from armchat.agent.meanings import Meanings
from armchat.agent.models.model import ModelError
from armchat.agent.prompts.tuned import skill_line
from armchat.plugins.contract import Skill
from armchat.plugins.derived import brief_parameters
from armchat.plugins.routines import plain

MOST = 2  # lines in one prompt: each costs the model about 0.2 s
# Cosine similarities, set on the development sets.
LEAD = 0.0  # by which a skill must beat every built-in one to be shown
CLEAR_LEAD = 0.05  # by which it must do so to be taken as meant
RUNNER_UP = 0.1  # within which a second skill is shown beside the best

_log = logging.getLogger(__name__)


class Retriever:
    """Without the sentence encoder, as on a first run with no network, it goes by names alone."""

    def __init__(self, meanings: Meanings) -> None:
        self._meanings: Meanings | None = meanings

    def prepare(self, skills: Collection[Skill]) -> None:
        """Does now what the first request would otherwise wait for."""
        self._closest("hello", skills, LEAD)

    def lines(self, request: str, skills: Collection[Skill], routines: Iterable[str]) -> list[str]:
        taught = [name for name in sorted(routines, key=len, reverse=True) if _says(request, name)]
        lines = [skill_line("routine", [f'"{name}"'], f"Run the routine {name}.") for name in taught]
        return [*lines, *map(_line, self._likeliest(request, skills, LEAD))][:MOST]

    def meant(self, request: str, skills: Collection[Skill]) -> Skill | None:
        """The plugin skill that the request clearly asks for, if there is one."""
        return next(iter(self._likeliest(request, skills, CLEAR_LEAD)), None)

    def _likeliest(self, request: str, skills: Collection[Skill], lead: float) -> list[Skill]:
        named = [skill for skill in skills if not skill.builtin and _says(request, skill.name)]
        close = self._closest(request, skills, lead)
        named.sort(key=lambda skill: (close.index(skill) if skill in close else len(close), -len(skill.name)))
        return [*named, *(skill for skill in close if skill not in named)]

    def _closest(self, request: str, skills: Collection[Skill], lead: float) -> list[Skill]:
        plugins = [skill for skill in skills if not skill.builtin]
        if not (plugins and self._meanings):
            return []
        familiar = tuple(text for skill in skills if skill.builtin for text in _wordings(skill))
        try:
            ordinary, *scores = self._meanings.similarities(request, [familiar, *map(_wordings, plugins)])
        except ModelError as error:
            _log.warning("Until the next start, a plugin skill is found only if the request says its name. %s", error)
            self._meanings = None
            return []
        least = max(ordinary + lead, max(scores) - RUNNER_UP)
        ranked = sorted(zip(scores, plugins, strict=True), key=lambda pair: -pair[0])
        return [skill for score, skill in ranked if score > least]


def _says(request: str, name: str) -> bool:
    """As whole words, where the script has spaces between them."""
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(plain(name))}(?![a-z0-9])", plain(request)))


def _wordings(skill: Skill) -> tuple[str, ...]:
    return skill.summary or plain(skill.name), *skill.examples


def _line(skill: Skill) -> str:
    return skill_line(skill.name, brief_parameters(skill), skill.summary, *next(iter(skill.examples.items()), ()))
