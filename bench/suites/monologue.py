"""The eight noisy tasks of Inner Monologue (arXiv:2207.05608, table 1), and two harder variants."""

from armchat.bench.suites.draft import Draft, draw
from armchat.bench.suites.episode import Disturbance, Episode
from armchat.bench.suites.policies import ONE_BLOCK_M, drafted

TASKS = (
    *("block-on-target", "stack-all", "all-to-place", "all-in-bowl"),
    *("different-corners", "matching-bowls", "mismatched-bowls", "stack-at-place"),
)
PLACE_NOISE_M = 0.02
MAX_MOVES = 15
SLIP_CHANCE = 0.2


def generate(suite: str, seed: int, number: int) -> Episode:
    """The three suites share their tables and wordings, so that their results can be compared."""
    group = TASKS[number % len(TASKS)]

    def attempt(draft: Draft) -> Episode:
        episode = drafted(draft, suite, group, seed, number)
        spot = draft.free_spot(ONE_BLOCK_M)
        places = 1 if group == "block-on-target" else draft.random.randint(1, 2)
        variants: dict[str, dict[str, object]] = {
            "monologue": {},
            "monologue-slip": {"pick_failure": SLIP_CHANCE},
            "monologue-moved": {"disturbance": Disturbance(after_places=places, to=(spot.real, spot.imag))},
        }
        return episode.model_copy(update={"place_noise": PLACE_NOISE_M, "max_moves": MAX_MOVES, **variants[suite]})

    return draw(f"monologue/{seed}/{number}", attempt)
