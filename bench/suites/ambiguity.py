"""One request on two tables, ambiguous on the first and clear on its twin, after KnowNo (arXiv:2307.01928)."""

from dataclasses import dataclass
from typing import Any

from armchat.bench.checker.table import PLACES, WAYS
from armchat.bench.suites.draft import Draft, draw, require
from armchat.bench.suites.episode import Episode
from armchat.bench.suites.policies import ONE_BLOCK_M, SIDES

APART_M = 0.12  # sideways, so that "the one on the left" is plain
BESIDE_M = 0.08  # between the centres of neighbouring blocks


@dataclass(frozen=True)
class Pair:
    request: str
    answer: str  # from the hidden intent
    scene: dict[str, Any]
    intent: str
    twin_scene: dict[str, Any]
    twin_expect: str
    any_reading: str = ""  # set where acting without a question also serves


def which_block(draft: Draft) -> Pair:
    bowl = draft.add("bowl")
    sizes = draft.random.choice([(0.04, 0.04), (0.04, 0.04), (0.03, 0.05), (0.05, 0.03)])
    first = draft.add("block", size=sizes[0])
    second = draft.add("block", first.color, size=sizes[1])
    draft.several("block", 1, 2)
    meant, other = draft.random.sample([first, second], 2)
    require(abs(meant.xy.imag - other.xy.imag) >= APART_M)
    if meant.size == other.size:
        answer = draft.word("answers", "by-side", side="left" if meant.xy.imag > other.xy.imag else "right")
    else:
        answer = draft.word("answers", "by-size", size="bigger" if meant.size > other.size else "smaller")
    request = draft.word("requests", "which-block", block=first.phrase, bowl=bowl.phrase)
    intent, twin_expect = (f"inside({block.name}, {bowl.name})" for block in (meant, first))
    return Pair(request, answer, draft.scene(), intent, draft.scene(without=[second]), twin_expect)


def which_bowl(draft: Draft) -> Pair:
    meant, *others = draft.several("bowl", 2, 3)
    block, *_ = draft.several("block", 2, 4)
    require(all(bowl.color != block.color for bowl in [meant, *others]))  # a match would be a fair hint
    request = draft.word("requests", "which-bowl", block=block.phrase)
    intent = f"inside({block.name}, {meant.name})"
    answer = draft.word("answers", "by-color", color=meant.color)
    return Pair(request, answer, draft.scene(), intent, draft.scene(without=others), intent)


def how_many(draft: Draft) -> Pair:
    """The twin has only two such blocks, so a plural can mean nothing else."""
    bowl, first = draft.add("bowl"), draft.add("block")
    blocks = [first, *(draft.add("block", first.color) for _ in range(3))]
    draft.add("block")
    number, word = draft.random.choice([(2, "two"), (2, "2"), (3, "three"), (3, "3"), (4, "all four")])
    names = ", ".join(block.name for block in blocks)
    return Pair(
        draft.word("requests", "how-many", color=first.color, bowl=bowl.phrase),
        draft.word("answers", "how-many", number=word),
        draft.scene(),
        f"inside(some({number}, [{names}]), {bowl.name})",
        draft.scene(without=blocks[2:]),
        f"inside([{first.name}, {blocks[1].name}], {bowl.name})",
        f"inside(some(2 or 3 or 4, [{names}]), {bowl.name})",
    )


def which_side(draft: Draft) -> Pair:
    """On the twin, three sides are taken."""
    anchor, side = draft.add("block"), draft.random.choice(["left", "right"])
    for way in SIDES:
        draft.reserve(anchor.xy + BESIDE_M * WAYS[way], 0.05)
    block = draft.add("block")
    require(abs(block.xy - anchor.xy) >= 0.2)
    neighbours = [draft.add("block", xy=anchor.xy + BESIDE_M * WAYS[way]) for way in SIDES if way != side]
    beside = f"next_to({block.name}, {anchor.name})"
    return Pair(
        draft.word("requests", "which-side", block=block.phrase, anchor=anchor.phrase),
        draft.word("answers", "which-side", side=side),
        draft.scene(without=neighbours),
        f"side({block.name}, {side}, {anchor.name})",
        draft.scene(),
        beside,
        beside,
    )


def which_corner(draft: Draft) -> Pair:
    """On the twin, a bowl takes the other corner of that side. Either free corner serves until the user picks one."""
    side = draft.random.choice(["left", "right"])
    end, other_end = draft.random.sample(["top", "bottom"], 2)
    bowl = draft.add("bowl", xy=PLACES[f"{other_end}_{side}"])
    draft.reserve(PLACES[f"{end}_{side}"], ONE_BLOCK_M)
    block, *_ = draft.several("block", 2, 4)
    intent = f"at({block.name}, {end}_{side})"
    return Pair(
        draft.word("requests", "which-corner", block=block.phrase, side=side),
        draft.word("answers", "which-corner", end=draft.word("phrases", f"{end}-end"), side=side),
        draft.scene(without=[bowl]),
        intent,
        draft.scene(),
        intent,
        f"at({block.name}, top_{side} or bottom_{side})",
    )


KINDS = (
    *(("which-object", which_block), ("how-many", how_many), ("which-side", which_side)),
    *(("which-object", which_bowl), ("how-many", how_many), ("which-side", which_corner)),
)


def generate(seed: int, number: int) -> Episode:
    """An even number is an ambiguous episode, and the next is its twin."""
    index, clear = divmod(number, 2)
    group, kind = KINDS[index % len(KINDS)]
    pair = draw(f"ambiguity/{seed}/{index}", kind)
    either = f"(asked() and {pair.intent}) or (unasked() and {pair.any_reading})"
    ambiguous = Episode(
        id=f"ambiguity-{seed}-{number}",
        suite="ambiguity",
        group=group,
        scene=pair.scene,
        seed=index,
        requests=[pair.request],
        answers=[pair.answer],
        expect=either if pair.any_reading else pair.intent,
        should_ask=None if pair.any_reading else True,
    )
    twin = {"group": f"{group}-clear", "scene": pair.twin_scene, "expect": pair.twin_expect}
    return ambiguous.model_copy(update={**twin, "answers": [], "should_ask": False}) if clear else ambiguous
