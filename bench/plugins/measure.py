"""Plays the episodes through the whole agent, with the invented skills installed as files."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from armchat.agent.engine import Engine
from armchat.agent.settings import load_settings
from armchat.bench.plugins.catalog import Invented
from armchat.bench.runner.attempt import Attempt
from armchat.bench.runner.journal import Journal
from armchat.bench.runner.plan import Job
from armchat.bench.runner.player import Player
from armchat.bench.runner.stamps import digest, system_stamp
from armchat.bench.runner.systems import choose
from armchat.bench.suites.episode import Episode


@dataclass(frozen=True)
class Bench:
    """Attempts are kept in `folder`, and are played again only when the code, the model or the skills change."""

    folder: Path

    def play(self, name: str, episodes: Sequence[Episode], *installs: Sequence[Invented]) -> list[list[Attempt]]:
        """The attempts with each set of skills. The sets take turns, so that the machine's load falls on all alike."""
        settings = load_settings()
        system = choose("armchat", "local", settings)
        stamp, homes = system_stamp(system, settings), [self._home(skills) for skills in installs]
        jobs = [
            (home, Job(episode, digest(stamp, home.name, episode.model_dump_json()), timed=False))
            for episode in episodes
            for home in homes
        ]
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        journal = Journal(self.folder / name, reuse=True)
        if left := [(home, job) for home, job in jobs if not journal.has(job)]:
            with ExitStack() as stack:
                players = {home: stack.enter_context(closing(Player(system, home))) for home in homes}
                for player in players.values():
                    player.warm_up()
                for home, job in tqdm(left, desc=name, unit="episode", disable=None):
                    journal.add(players[home].play(job))
        attempts = journal.finish([job.stamp for _, job in jobs])
        return [attempts[turn :: len(homes)] for turn in range(len(homes))]

    def drawing_a_skill(self, episodes: Sequence[Episode], skills: Sequence[Invented]) -> Iterator[Episode]:
        """The episodes with a request for which the model is shown one of these skills."""
        with Engine(load_settings().model_copy(update={"home": self._home(skills)})) as engine:
            for episode in episodes:
                if any(engine.retriever.lines(text, engine.registry.skills.values(), []) for text in episode.requests):
                    yield episode

    def _home(self, skills: Sequence[Invented]) -> Path:
        home = self.folder / "homes" / digest(skills)
        for skill in skills:
            skill.install(home / "skills")
        return home
