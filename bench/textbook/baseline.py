"""A textbook loop at a table. It is timed, traced and disturbed by the same code as a `Session`."""

from collections.abc import Sequence

from armchat.agent import events
from armchat.agent.conversation.endings import poses_of
from armchat.agent.conversation.tally import Tally
from armchat.agent.engine import Engine
from armchat.agent.models.model import ModelError
from armchat.agent.options import Options
from armchat.agent.result import Outcome, Result
from armchat.agent.running.controls import Controls
from armchat.bench.textbook.loops import Loops
from armchat.plugins.wording.phrase import language_of
from armchat.sim.errors import Halted
from armchat.sim.scene import Scene
from armchat.sim.table import Table
from armchat.sim.world import World


class Baseline:
    """`textbook-planner` if it `plans`, and otherwise `textbook-code`. It remembers nothing, and cannot ask."""

    def __init__(self, scene: Scene, engine: Engine, options: Options, *, plans: bool) -> None:
        self.listener: events.Listener | None = None
        self._world = World(scene, **options.model_dump(include={"seed", "pick_failure", "place_noise"}))
        self._controls = Controls(self._world, self._emit)
        loops = Loops(self._world, engine.model(options.model), engine.sandbox, self._emit)
        self._loop = loops.planner if plans else loops.code
        self._store, self._options = engine.store, options
        self._conversation = self._store.new_id()
        self._record = self._store.recorder(self._conversation)
        self._tally = Tally()

    @property
    def table(self) -> Table:
        return self._world.table()

    def send(self, text: str, answers: Sequence[str] = (), id: str = "") -> Result:
        trace, began = self._begin(text), self._world.time
        outcome, reply = self._work(text)
        result = Result(
            id=id,
            request=text,
            outcome=outcome,
            reply=reply,
            skipped=[],
            objects=poses_of(self.table),
            holding=self.table.holding,
            seconds=self._tally.stop_clock(),
            sim_seconds=self._world.time - began,
            trace=trace,
            **self._tally.model_dump(include={"questions", "said", "programs", "actions", "model_calls", "tokens"}),
        )
        self._emit(events.Finished(text=reply, result=result))
        return result

    def drag(self, name: str, x: float, y: float) -> None:
        self._controls.drags.append((name, x, y))

    def stop(self) -> None:
        self._controls.stopping = True

    def _begin(self, request: str) -> str:
        self._tally, trace = Tally(), self._store.new_id()
        started = events.Started(
            trace=trace,
            conversation=self._conversation,
            request=request,
            language=language_of(request, "en"),
            scene="custom",
            options=self._options,
            snapshot=self._store.put_snapshot(trace, self._world.snapshot()),
            memory={},
        )
        self._emit(started)
        self._controls.show(shapes=True)
        return trace

    def _work(self, request: str) -> tuple[Outcome, str]:
        try:
            error = self._loop(request)
            if self._tally.actions:
                with self._tally.physics():
                    self._world.settle()
        except Halted:
            return "stopped", ""
        except ModelError as fault:
            return "failed", str(fault)
        return ("done", "") if error is None else ("failed", error)

    def _emit(self, event: events.Event) -> None:
        self._tally(event)
        self._record(event)
        if self.listener:
            self.listener(event)
