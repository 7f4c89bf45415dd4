"""The suites by name, and seeded samples of them."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from armchat.bench.suites import ambiguity, monologue, policies
from armchat.bench.suites.episode import Episode
from armchat.bench.suites.written import read_episodes
from armchat.sim.errors import ArmchatError

TRIALS = 50  # of each task or kind in a full run, as in the papers

WRITTEN = {"everyday": "everyday_final.txt", "everyday-dev": "everyday_dev.txt"}
# Each makes an episode from a seed and a number; then the size of a full run.
GENERATED: dict[str, tuple[Callable[[int, int], Episode], int]] = {
    "policies": (policies.generate, TRIALS * len(policies.TASKS)),
    **{
        suite: (partial(monologue.generate, suite), TRIALS * len(monologue.TASKS))
        for suite in ("monologue", "monologue-slip", "monologue-moved")
    },
    "ambiguity": (ambiguity.generate, TRIALS * len(ambiguity.KINDS)),
}
SUITES = (*WRITTEN, *GENERATED)


def episodes(suite: str, count: int | None = None, seed: int = 0) -> list[Episode]:
    """A sample in which groups and languages keep their shares. It is the start of any larger one with its seed."""
    if suite in WRITTEN:
        return _interleaved(read_episodes(Path(__file__).with_name(WRITTEN[suite]), suite), Random(seed))[:count]
    if suite not in GENERATED:
        raise ArmchatError(f"There is no suite named {suite!r}. Choose from {', '.join(SUITES)}.")
    generate, full = GENERATED[suite]
    return [generate(seed, number) for number in range(full if count is None else count)]


def all_wordings() -> set[str]:
    """Every written request, and those of a full run of each generated suite with the default seed."""
    return {request for suite in SUITES for episode in episodes(suite) for request in episode.requests}


def _interleaved(written: list[Episode], random: Random) -> list[Episode]:
    """Shuffles each group in each language, and spaces its episodes evenly along the whole list."""
    strata: dict[tuple[str, str], list[Episode]] = defaultdict(list)
    for episode in written:
        strata[episode.group, episode.language].append(episode)
    position: dict[str, float] = {}
    for stratum in strata.values():
        random.shuffle(stratum)
        offset = random.random()
        position |= {episode.id: (index + offset) / len(stratum) for index, episode in enumerate(stratum)}
    return sorted(written, key=lambda episode: position[episode.id])
