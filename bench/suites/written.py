"""Reads episodes that were written one by one. A file holds scenes, group headings and episodes, one a line:

    # A comment.
    scene desk: red .40 .10, blue on red, red2 .55 -.20 size .05, green_bowl .55 .20, gray_tray .35 -.20

    group place
    desk | blue one in the dish pls | inside(blue, green_bowl)
    group followup
    desk | blue into the bowl >> no, undo that | after(1, inside(blue, green_bowl)) and back(blue)
    group ambiguous
    desk | put the red block on the tray | inside(red2, gray_tray) | the bigger one

An object is a name, then `x y` in metres or `on` another, then perhaps a `size`. Its name gives its colour and kind.
In scenes and expectations `red` is short for `red_block`, and `red2` for `red_block_2`; a second bowl is `red_bowl_2`.

An episode is `scene | requests | expectation | answers`, the last being optional. `>>` parts several requests or
answers. An episode with answers is one where the robot should ask, unless they start with `?`: then it may.
The language is Japanese if the requests hold kana or kanji. `armchat.bench.checker` describes expectations.
"""

import re
from pathlib import Path
from typing import Any

from armchat.bench.suites.episode import Episode

COLORS = ("red", "blue", "green", "yellow", "orange", "purple", "pink", "cyan", "brown", "gray", "white", "black")
_SHORT_NAME = re.compile(rf'"[^"]*"|\b({"|".join(COLORS)})(\d?)\b')
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")


def read_episodes(path: Path, suite: str) -> list[Episode]:
    """Every episode of a file, in order."""
    scenes: dict[str, dict[str, Any]] = {}
    episodes: list[Episode] = []
    group = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("scene "):
            name, objects = line.removeprefix("scene ").split(":")
            scenes[name] = read_scene(objects)
        elif line.startswith("group "):
            group = line.removeprefix("group ")
        elif line and not line.startswith("#"):
            scene, requests, expect, *rest = line.split(" | ")
            answers = "".join(rest)
            episodes.append(
                Episode(
                    id=f"{suite}-{len(episodes) + 1:03}",
                    suite=suite,
                    group=group,
                    language="ja" if _JAPANESE.search(requests) else "en",
                    scene=scenes[scene],
                    seed=len(episodes),
                    requests=requests.split(" >> "),
                    answers=answers.removeprefix("?").strip().split(" >> ") if answers else [],
                    expect=spell_out(expect),
                    should_ask=None if answers.startswith("?") else bool(answers),
                )
            )
    return episodes


def read_scene(objects: str) -> dict[str, Any]:
    """A comma-separated list of objects, in the shape of a scene file."""
    return {"object": [_read_object(*words.split()) for words in spell_out(objects).split(",")]}


def spell_out(text: str) -> str:
    """Replaces short block names with full ones, outside quotes."""
    return _SHORT_NAME.sub(lambda found: f"{found[1]}_block_{found[2]}".rstrip("_") if found[1] else found[0], text)


def _read_object(name: str, first: str, second: str, *size: str) -> dict[str, Any]:
    color, kind, *_ = name.split("_")
    place = {"on": second} if first == "on" else {"at": [float(first), float(second)]}
    return {"name": name, "kind": kind, "color": color, **place, **({"size": float(size[1])} if size else {})}
