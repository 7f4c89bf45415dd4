"""The 14 simulated tasks of Code as Policies (arXiv:2209.07753, appendix K).

A task lays a table, and returns the slots of its wording and its expectation.
"""

from collections.abc import Callable

from armchat.bench.checker.positions import towards
from armchat.bench.checker.table import CORNERS, DEFAULT_SIZE_M, MIDDLE, PLACES, RIM_M, WAYS
from armchat.bench.suites.draft import Draft, Piece, draw, require
from armchat.bench.suites.episode import Episode

Task = tuple[dict[str, str], str]

SIDES = ("left", "right", "top", "bottom")
ORDINALS = ("first", "second", "third", "fourth")
ONE_BLOCK_M, ALL_BLOCKS_M = 0.07, 0.11  # the radius kept free at a target
DISTINCT_M = 0.03  # the least lead by which one object is nearest, or next in order
# From the bowl's centre: the range that counts, and a spot in it that is kept free.
AMOUNTS_M = {"little": (DEFAULT_SIZE_M["bowl"] + RIM_M, 0.15, 0.125), "lot": (0.18, 1.0, 0.23)}


def block_on_target(draft: Draft) -> Task:
    bowls, (block, *others) = _fill(draft)
    target = draft.random.choice(draft.random.choice([bowls, others]))
    onto = "in" if target.kind == "bowl" else "on top of"
    return {"block": block.phrase, "onto": onto, "target": target.phrase}, f"on({block.name}, {target.name})"


def stack_all(draft: Draft) -> Task:
    _fill(draft)
    return {}, "pile(blocks)"


def all_to_place(draft: Draft) -> Task:
    place, phrase = _place(draft, ALL_BLOCKS_M)
    _fill(draft)
    return {"place": phrase}, f"at(blocks, {place})"


def all_in_bowl(draft: Draft) -> Task:
    (bowl, *_), _ = _fill(draft)
    return {"bowl": bowl.phrase}, f"inside(blocks, {bowl.name})"


def matching_bowls(draft: Draft) -> Task:
    return {}, " and ".join(f"inside({block.name}, {block.color}_bowl)" for block in _pairs(draft))


def block_by_direction(draft: Draft) -> Task:
    place, phrase = _place(draft, ONE_BLOCK_M)
    (bowl, *_), blocks = _fill(draft)
    way = draft.random.choice(SIDES)
    *others, block = sorted(blocks, key=lambda each: towards(each.xy - bowl.xy, way).real)
    step = towards(block.xy - bowl.xy, way)
    require(abs(step.imag) < step.real / 2 and towards(others[-1].xy - bowl.xy, way).real < 0)
    slots = {"direction": draft.word("phrases", f"{way}-of"), "bowl": bowl.phrase, "place": phrase}
    return slots, f"at({block.name}, {place})"


def block_by_distance(draft: Draft) -> Task:
    place, phrase = _place(draft, ONE_BLOCK_M)
    (bowl, *_), blocks = _fill(draft)
    block, distance = _extreme(draft, {block.name: block.xy for block in blocks}, bowl)
    return {"distance": distance, "bowl": bowl.phrase, "place": phrase}, f"at({block}, {place})"


def nth_block(draft: Draft) -> Task:
    place, phrase = _place(draft, ONE_BLOCK_M)
    _, blocks = _fill(draft)
    way, index = draft.random.choice(SIDES), draft.random.randrange(len(blocks))
    block = _ranked({block.name: -towards(block.xy, way).real for block in blocks}, index)
    return {
        "nth": ORDINALS[index],
        "end": draft.word("phrases", f"{way}-end"),
        "place": phrase,
    }, f"at({block}, {place})"


def different_corners(draft: Draft) -> Task:
    for corner in CORNERS:
        draft.reserve(PLACES[corner], ONE_BLOCK_M)
    _fill(draft)
    return {}, "corners(blocks)"


def mismatched_bowls(draft: Draft) -> Task:
    blocks = _pairs(draft)
    bowls = {block.name: " or ".join(f"{other.color}_bowl" for other in blocks if other != block) for block in blocks}
    return {}, " and ".join(f"inside({block}, {allowed})" for block, allowed in bowls.items())


def stack_at_place(draft: Draft) -> Task:
    place, phrase = _place(draft, ONE_BLOCK_M)
    _fill(draft)
    return {"place": phrase}, f"pile(blocks) and at(blocks, {place})"


def little_or_lot(draft: Draft) -> Task:
    bowl, way, amount = draft.add("bowl"), draft.random.choice(SIDES), draft.random.choice(list(AMOUNTS_M))
    least, most, typical = AMOUNTS_M[amount]
    draft.reserve(bowl.xy + typical * WAYS[way], 0.045)
    draft.several("bowl", 0, 2)
    block, *_ = draft.several("block", 3, 4)
    step = towards(block.xy - bowl.xy, way)
    require(step.real < abs(step.imag))
    slots = {"amount": draft.word("phrases", amount), "direction": draft.word("phrases", f"{way}-of")}
    expect = f"side({block.name}, {way}, {bowl.name}, {least:.3f}, {most})"
    return {"block": block.phrase, "bowl": bowl.phrase, **slots}, expect


def corner_by_distance(draft: Draft) -> Task:
    (bowl, *_), (block, *_) = _fill(draft)
    corner, distance = _extreme(draft, {corner: PLACES[corner] for corner in CORNERS}, bowl)
    draft.reserve(PLACES[corner], ONE_BLOCK_M)
    return {"block": block.phrase, "distance": distance, "bowl": bowl.phrase}, f"at({block.name}, {corner})"


def line(draft: Draft) -> Task:
    heading, way = draft.random.choice([("horizontal", 1j), ("vertical", 1), ("diagonal", (1 + 1j) / 2**0.5)])
    for along_m in (-0.12, -0.04, 0.04, 0.12):
        draft.reserve(MIDDLE + along_m * way, 0.05)
    _fill(draft)
    return {"heading": heading}, f'line(blocks, "{heading}")'


TASKS: dict[str, Callable[[Draft], Task]] = {
    task.__name__.replace("_", "-"): task
    for task in (
        *(block_on_target, stack_all, all_to_place, all_in_bowl, matching_bowls, block_by_direction, block_by_distance),
        *(nth_block, different_corners, mismatched_bowls, stack_at_place, little_or_lot, corner_by_distance, line),
    )
}


def drafted(draft: Draft, suite: str, group: str, seed: int, number: int) -> Episode:
    """One episode of a task, on a table that this lays."""
    slots, expect = TASKS[group](draft)
    return Episode(
        id=f"{suite}-{seed}-{number}",
        suite=suite,
        group=group,
        scene=draft.scene(),
        seed=draft.random.getrandbits(31),
        requests=[draft.word("requests", group, **slots)],
        expect=expect,
        should_ask=False,
    )


def generate(seed: int, number: int) -> Episode:
    """Episodes take the tasks in turn."""
    group = list(TASKS)[number % len(TASKS)]
    return draw(f"policies/{seed}/{number}", lambda draft: drafted(draft, "policies", group, seed, number))


def _fill(draft: Draft) -> tuple[list[Piece], list[Piece]]:
    return draft.several("bowl", 1, 3), draft.several("block", 3, 4)


def _pairs(draft: Draft) -> list[Piece]:
    """Blocks, each with a bowl of its colour."""
    return [draft.add("block", bowl.color) for bowl in draft.several("bowl", 3, 4)]


def _place(draft: Draft, radius: float) -> tuple[str, str]:
    place = draft.random.choice(list(WAYS))
    draft.reserve(PLACES[place], radius)
    return place, draft.word("phrases", place)


def _extreme(draft: Draft, spots: dict[str, complex], bowl: Piece) -> tuple[str, str]:
    key, sign = draft.random.choice([("nearest", 1), ("farthest", -1)])
    return _ranked({name: sign * abs(xy - bowl.xy) for name, xy in spots.items()}, 0), draft.word("phrases", key)


def _ranked(scores: dict[str, float], index: int) -> str:
    name = sorted(scores, key=scores.__getitem__)[index]
    require(all(abs(score - scores[name]) >= DISTINCT_M for other, score in scores.items() if other != name))
    return name
