"""Plays episodes on a Ray cluster, with one actor for each core. This is the only module that needs Ray."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from armchat.agent.settings import load_settings
from armchat.bench.runner.attempt import Attempt
from armchat.bench.runner.plan import Entry, Job
from armchat.bench.runner.player import Player
from armchat.bench.runner.stamps import system_stamp
from armchat.sim.errors import ArmchatError

try:
    import ray
    from ray.exceptions import RayError
except ModuleNotFoundError:
    raise ArmchatError("--ray needs Ray. Install it with: pip install 'armchat[ray]'") from None


class Node:
    """Refuses to play with other code or another model than the machine that started the run."""

    def __init__(self, entry: Entry, folder: Path) -> None:
        self._is_same = system_stamp(entry.system, load_settings()) == entry.stamp
        self._player = Player(entry.system, folder, threads=1)

    def play(self, job: Job) -> Attempt:
        if not self._is_same:
            raise ArmchatError("A node's armchat, adapter or model settings differ from this machine's. Match them.")
        return self._player.play(job)


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as error:
            raise ArmchatError(f"Cannot reach Ray at {address}: {error} Check it with `ray status`.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        ray.shutdown()

    def play(self, entry: Entry, jobs: Sequence[Job], folder: Path, workers: int | None) -> Iterator[Attempt]:
        """The attempts, as they end."""
        count = min(len(jobs), workers or len(jobs), int(ray.cluster_resources().get("CPU", 0)))
        if not count:
            raise ArmchatError("The Ray cluster has no CPUs. Add a node to it.")
        actors: list[Any] = [ray.remote(Node).options(num_cpus=1).remote(entry, folder) for _ in range(count)]
        try:
            yield from ray.util.ActorPool(actors).map_unordered(lambda actor, job: actor.play.remote(job), list(jobs))
        except RayError as error:
            cause = getattr(error, "cause", None) or error
            raise ArmchatError(f"Ray could not play an episode. {cause}") from None
        finally:
            for actor in actors:
                ray.kill(actor)
