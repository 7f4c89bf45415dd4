"""Writes common Japanese words in English for the embedded model. The grammar, and every other word, stay as they are.

Its tokenizer spends two or three tokens on a kanji, and its base model has read little Japanese. So a glossed request
is both quicker to read and quicker to learn from.
"""

import re
from functools import cache
from importlib.resources import files

_DIGITS = "〇一二三四五六七八九"
# A name has to reach the model as it is, to be copied.
_NAME = r"(?P<name>「[^」]{1,12}」|[^、。を\s]{1,12}(?=として|という名前|って名前))"
_NUMBER = f"百?(?:[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}])"


def glossed(text: str) -> str:
    english, pattern = _glossary()

    def gloss(match: re.Match[str]) -> str:
        word = match[0]
        return word if match["name"] else f" {english.get(word) or _number(word)}"

    return pattern.sub(gloss, text)


def _number(kanji: str) -> int:
    tens, ten, ones = kanji.removeprefix("百").rpartition("十")
    return 100 * kanji.startswith("百") + 10 * _DIGITS.index(tens or "一") * bool(ten) + _DIGITS.index(ones or "〇")


@cache
def _glossary() -> tuple[dict[str, str], re.Pattern[str]]:
    lines = files("armchat.agent.prompts").joinpath("glossary.txt").read_text(encoding="utf-8").splitlines()
    entries = (line.split(": ") for line in lines if not line.startswith("#"))
    english = {word: gloss for gloss, words in entries for word in words.split()}
    return english, re.compile("|".join([_NAME, *map(re.escape, sorted(english, key=len, reverse=True)), _NUMBER]))
