"""How alike two requests are in what they ask for, whichever objects they ask it of."""

import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from armchat.agent.models.cache import cached
from armchat.agent.models.embedder import DIMENSIONS, Embedder
from armchat.agent.models.files import ENCODER, FORMAT
from armchat.plugins.descriptions.words import COLORS

_NOUNS = "(?:block|cube|brick|bowl|tray)s?"
_ENGLISH_OBJECT = rf"\b(?:(?:the|an?|all) )*(?:(?:{'|'.join(COLORS)}|{_NOUNS})\b ?)+(?:ones?\b ?)?"
_JAPANESE_COLOR = "(?:[赤青緑黄紫白黒]|[茶灰水]色|オレンジ|ピンク|グレー)色?[いの]?"
_JAPANESE_OBJECT = f"(?:{_JAPANESE_COLOR}|ブロック|積み木|キューブ|ボウル|お椀|トレ[ーイ])+"


def without_objects(text: str) -> str:
    """To the encoder, "wash the red block" is nearer to "lift the red block" than to "wash the blue one"."""
    return re.sub(_JAPANESE_OBJECT, "それ", re.sub(_ENGLISH_OBJECT, "it ", text, flags=re.IGNORECASE)).strip()


class Meanings:
    """The vectors of each group of texts are computed once, and kept in `folder`."""

    def __init__(self, embedder: Callable[[], Embedder], folder: Path) -> None:
        self._embedder, self._folder = embedder, folder
        self._vectors: dict[tuple[str, ...], NDArray[np.float32]] = {}

    def similarities(self, request: str, groups: Sequence[tuple[str, ...]]) -> list[float]:
        """For each group, the cosine between the request and the nearest of its texts."""
        (wanted,) = self._embedder().embed([without_objects(request)])
        return [float((self._of(group) @ wanted).max(initial=-1)) for group in groups]

    def _of(self, group: tuple[str, ...]) -> NDArray[np.float32]:
        if group not in self._vectors:
            texts = [without_objects(text) for text in group]
            path = self._folder / hashlib.sha256(ascii([ENCODER, FORMAT, texts]).encode()).hexdigest()
            cached(path, lambda draft: self._embedder().embed(texts).tofile(draft))
            self._vectors[group] = np.fromfile(path, np.float32).reshape(-1, DIMENSIONS)
        return self._vectors[group]
