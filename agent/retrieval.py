"""Picks the plugin skills and routines to show to the embedded model, which was never taught them."""

import threading
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from armchat.agent.models.embedder import Embedder
from armchat.agent.prompts.tuned import skill_line
from armchat.plugins.contract import Skill
from armchat.plugins.derived import brief_parameters
from armchat.plugins.routines import plain

MOST = 2  # lines in one prompt: each costs the model about 0.2 s
LEAST_SIMILARITY = 0.4


class Retriever:
    def __init__(self, embedder: Callable[[], Embedder]) -> None:
        self._embedder = embedder
        self._vectors: dict[str, NDArray[np.float32]] = {}
        self._lock = threading.Lock()

    def lines(self, request: str, skills: Iterable[Skill], routines: Iterable[str]) -> list[str]:
        named = [name for name in routines if name in plain(request)]
        lines = [skill_line("routine", [f'"{name}"'], f"Run the routine {name}.") for name in named]
        return [*lines, *map(_line, self._likeliest(request, [s for s in skills if not s.builtin]))][:MOST]

    def _likeliest(self, request: str, skills: list[Skill]) -> list[Skill]:
        if not skills:
            return []
        texts = {skill.name: [skill.summary or skill.name, *skill.examples] for skill in skills}
        with self._lock:
            if new := [text for each in texts.values() for text in each if text not in self._vectors]:
                self._vectors.update(zip(new, self._embedder().embed(new), strict=True))
        (wanted,) = self._embedder().embed([request])
        scores = {name: max(float(self._vectors[text] @ wanted) for text in each) for name, each in texts.items()}
        return sorted((s for s in skills if scores[s.name] > LEAST_SIMILARITY), key=lambda s: -scores[s.name])


def _line(skill: Skill) -> str:
    return skill_line(skill.name, brief_parameters(skill), skill.summary, *next(iter(skill.examples.items()), ()))
