"""Carries a plan out. Timed episodes are played alone, and only then are the rest spread over the cores."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from armchat.agent.models.model import Progress
from armchat.bench.runner import machine
from armchat.bench.runner.attempt import Attempt
from armchat.bench.runner.journal import Journal
from armchat.bench.runner.plan import Entry, Job, Plan
from armchat.bench.runner.player import Player
from armchat.bench.runner.pool import play_in_pool

if TYPE_CHECKING:
    from armchat.bench.runner.cluster import Cluster


@dataclass(frozen=True)
class Run:
    """With no `workers`, there are as many as the cores and the memory allow."""

    plan: Plan
    folder: Path
    journal: Journal
    workers: int | None = None
    cluster: "Cluster | None" = None
    progress: Progress | None = None

    def complete(self, on_attempt: Callable[[Attempt], None]) -> list[Attempt]:
        """Play what the journal lacks. Returns every attempt, in the plan's order."""
        for entry, jobs in self.plan.jobs.items():
            for attempt in self._play(entry, [job for job in jobs if not self.journal.has(job)]):
                self.journal.add(attempt)
                on_attempt(attempt)
        return self.journal.finish(self.plan.stamps)

    def _play(self, entry: Entry, jobs: Sequence[Job]) -> Iterator[Attempt]:
        if not jobs:
            return
        with closing(Player(entry.system, self.folder, progress=self.progress)) as player:
            player.warm_up()
            workers = self.workers or machine.workers_that_fit(machine.memory_mb())
            is_alone = workers == 1 and not self.cluster
            for job in jobs:
                if job.timed or is_alone:
                    yield player.play(job).model_copy(update={"timed": True, "memory_mb": machine.memory_mb()})
        if is_alone or not (rest := [job for job in jobs if not job.timed]):
            return
        if self.cluster:
            yield from self.cluster.play(entry, rest, self.folder, self.workers)
        else:
            yield from play_in_pool(entry.system, rest, self.folder, workers)
