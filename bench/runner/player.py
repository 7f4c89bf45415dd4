"""Plays episodes on one system, one after another, in this process."""

from pathlib import Path

from armchat.agent.conversation.endings import poses_of
from armchat.agent.engine import Engine
from armchat.agent.models.model import ModelError, Progress
from armchat.agent.options import Options
from armchat.agent.result import Result
from armchat.agent.session import Session
from armchat.agent.settings import load_settings
from armchat.bench.checker import Verdict, judge
from armchat.bench.runner.attempt import Attempt, Turn
from armchat.bench.runner.plan import Job
from armchat.bench.runner.referee import Contestant, Referee
from armchat.bench.runner.systems import STRATEGIES, TEXTBOOK, System
from armchat.bench.suites.episode import Episode
from armchat.bench.suites.written import read_scene
from armchat.bench.textbook.baseline import Baseline
from armchat.sim.errors import ArmchatError
from armchat.sim.scene import Scene

_WARM_UP = Episode(
    id="warm-up",
    suite="warm-up",
    group="warm-up",
    scene=read_scene("white .40 .10, black_tray .50 -.15"),
    requests=["To warm up, carry the white block over to the black tray."],
    expect="inside(white_block, black_tray)",
)


class Player:
    """`folder` is its home, so traces stay with the run, and the user's own skills stay out of it."""

    def __init__(
        self, system: System, folder: Path, threads: int | None = None, progress: Progress | None = None
    ) -> None:
        self._system = system
        settings = load_settings()
        settings = settings.model_copy(update={"home": folder, "threads": threads or settings.threads})
        self._engine = Engine(settings, progress=progress)

    def close(self) -> None:
        self._engine.close()

    def warm_up(self) -> None:
        """Load the model and fill its prompt cache with a request that no suite has. Raises if the model is down."""
        turns = self.play(Job(_WARM_UP, stamp="", timed=False)).turns
        if turns and turns[0].calls and (error := turns[0].calls[0].error):
            raise ModelError(error)

    def play(self, job: Job) -> Attempt:
        episode, system = job.episode, self._system
        self._engine.model(system.model)
        turns: list[Turn] = []
        contestant = self._contestant(episode)
        referee = contestant.listener = Referee(episode, contestant)
        start = {name: pose.model_dump() for name, pose in poses_of(contestant.table).items()}
        results: list[Result] = []
        try:
            for request in episode.requests:
                used = sum(question.answer is not None for result in results for question in result.questions)
                results.append(contestant.send(request, episode.answers[used:], episode.id))
                turns.append(Turn(**dict(results[-1]), calls=referee.take_calls()))
        except ArmchatError:
            raise
        except Exception as error:  # a bug costs the system this episode, not the user a long run
            verdict = Verdict(False, False, False, f"crashed with {type(error).__name__}: {error}")
        else:
            verdict = judge(episode, start, [result.model_dump() for result in results])
        return Attempt(
            **episode.model_dump(include={"suite", "group", "language", "expect", "should_ask"}),
            episode=episode.id,
            system=system.name,
            model=system.model,
            verdict=verdict,
            turns=turns,
            picks=referee.picks,
            dragged=referee.dragged,
            stamp=job.stamp,
        )

    def _contestant(self, episode: Episode) -> Contestant:
        system, scene = self._system, Scene.model_validate(episode.scene)
        options = Options(
            model=system.model,
            strategy=STRATEGIES.get(system.design, "code"),
            seed=episode.seed,
            pick_failure=episode.pick_failure,
            place_noise=episode.place_noise,
        )
        if system.design in TEXTBOOK:
            return Baseline(scene, self._engine, options, plans=system.design == "textbook-planner")
        return Session(scene, engine=self._engine, **options.model_dump())
