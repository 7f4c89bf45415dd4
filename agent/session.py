"""One conversation with the robot, at one table."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from langgraph.types import Command

from armchat.agent import events
from armchat.agent.context import Context
from armchat.agent.conversation.endings import question_of, result_of
from armchat.agent.conversation.remembering import remembered
from armchat.agent.conversation.saved import Open, Past, Saved
from armchat.agent.conversation.tally import Tally
from armchat.agent.engine import Engine
from armchat.agent.models.model import Model
from armchat.agent.models.selection import check_spec
from armchat.agent.options import checked_options
from armchat.agent.result import Result
from armchat.agent.running.controls import Controls
from armchat.agent.state import State
from armchat.plugins.errors import SkillError, motion_rules
from armchat.plugins.wording.phrase import language_of
from armchat.sim.errors import ArmchatError
from armchat.sim.scene import Scene, load_scene
from armchat.sim.table import Table
from armchat.sim.world import World

MAX_REQUEST_CHARS = 2000


class Session:
    """`options` are the fields of `Options`. `listener` gets every event, on the thread that made the request.

    One request runs at a time. `stop`, `pause`, `drag` and `pace` may be used from any thread meanwhile.
    """

    def __init__(
        self,
        scene: str | Path | Scene | World | None = None,
        *,
        engine: Engine | None = None,
        model: str | Model | None = None,
        skills: Sequence[str | Path] = (),
        listener: events.Listener | None = None,
        **options: Any,
    ) -> None:
        self.engine, self._owns_engine = engine or Engine(skills=skills), engine is None
        self.listener = listener
        self._model = model if isinstance(model, Model) else None
        spec = model if isinstance(model, str) else None
        self.options = checked_options({"strategy": self.engine.settings.strategy, **options, "model": spec})
        self.past = Past()
        self._open: Open | None = None
        self._busy = threading.Lock()
        self.controls = Controls(self._lay_out(scene or self.engine.settings.scene), self._emit)
        self.id = self.engine.store.new_id()
        self._record = self.engine.store.recorder(self.id)
        _ = self.engine.sandbox  # warms up while the model loads

    @classmethod
    def resume(
        cls, id: str, *, engine: Engine | None = None, listener: events.Listener | None = None, **options: Any
    ) -> Self:
        """Take up the conversation of a trace, with its table, its memory and any question that was waiting."""
        shared = engine or Engine()
        conversation, state = shared.store.conversation(id)
        saved = Saved.model_validate(state)
        world = World.restore(shared.store.snapshot(saved.snapshot))
        session = cls(world, engine=shared, listener=listener, **saved.options.model_dump() | options)
        session.id, session.scene_name, session.past = conversation, saved.scene, saved.past
        session._owns_engine = engine is None
        if saved.waiting and shared.store.is_waiting(saved.waiting.trace):
            session._open = saved.waiting
        session._record = shared.store.recorder(conversation, session._open.trace if session._open else None)
        return session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._owns_engine:
            self.engine.close()

    @property
    def world(self) -> World:
        return self.controls.world

    @property
    def table(self) -> Table:
        return self.world.table()

    @property
    def pending(self) -> events.Asked | None:
        """The question that the next message will be taken to answer."""
        return self._open.question if self._open else None

    @property
    def pace(self) -> float | None:
        """Simulated seconds for each real one, or None for as fast as can be."""
        return self.controls.pace

    @pace.setter
    def pace(self, pace: float | None) -> None:
        self.controls.pace = pace

    def send(self, text: str, answers: Sequence[str] = (), id: str = "") -> Result:
        """Make a request, or answer the pending question. `answers` answer its questions in order."""
        text = checked_request(text)
        with self._turn():
            self.engine.refresh_skills()
            if self._open and self.pending and self.engine.store.is_waiting(self._open.trace):
                return self._converse(self._answer(text), answers, id)
            if self._chosen_model().tuned and self.options.strategy == "tools":
                raise ArmchatError(
                    "The embedded model does not call functions. Use --strategy auto, or another --model."
                )
            return self._converse(self._begin(text, None), answers, id)

    def execute(self, program: str, answers: Sequence[str] = (), id: str = "") -> Result:
        """Validate, run and verify a program, with no model."""
        with self._turn():
            self.engine.refresh_skills()
            return self._converse(self._begin(program[:MAX_REQUEST_CHARS], program), answers, id)

    def branch(self, fork: events.Fork, answers: Sequence[str] = ()) -> Result:
        """Go on from the middle of a recorded request; see `prepare_fork`."""
        from armchat.agent.graph import enter

        state = State.model_validate(fork.state)
        with self._turn():
            snapshot = self._begin(state.request, state.program if state.is_exec else None, fork)["snapshot"]
            assert self._open is not None
            enter(self.engine.graph, self._open.trace, state.model_copy(update={"snapshot": snapshot}))
            if state.next not in ("plan", "generate_code", "report"):
                self._emit(events.Wrote(program=state.program))
            return self._converse(None, answers, "")

    def stop(self) -> None:
        """Halt the arm within one control step, and cancel any model call."""
        self.controls.stopping = self._busy.locked()

    def pause(self) -> None:
        """Stop once the hand is empty."""
        self.controls.pausing = self._busy.locked()

    def drag(self, name: str, x: float, y: float) -> None:
        """Move a block as a person would. During a request it happens at the next control step, if it still can."""
        if self._busy.locked():
            self.controls.drags.append((name, x, y))
            return
        with self._turn():
            try:
                with motion_rules(self.world):
                    self.controls.drag(name, x, y)
            except SkillError as error:
                raise ArmchatError(error.reason.sentence(self.past.language)) from None
            self.world.settle()
            self.controls.show()
            self._save()

    def set_scene(self, scene: str | Path | Scene) -> None:
        """A fresh table. What was said about the old one is forgotten."""
        with self._turn():
            self.controls.attach(self._lay_out(scene))
            self.past, self._open = self.past.model_copy(update={"memory": Past().memory}), None
            self.show()
            self._save()

    def configure(self, **options: Any) -> None:
        changed = checked_options(self.options.model_dump() | options)
        if changed.model != self.options.model:
            check_spec(changed.model, self.engine.settings)
            self._model = None
        self.options = changed
        self.world.pick_failure, self.world.place_noise = changed.pick_failure, changed.place_noise

    def show(self) -> None:
        """Emit all that it takes to draw the table."""
        self.controls.show(shapes=True)

    def _lay_out(self, scene: str | Path | Scene | World) -> World:
        self.scene_name = str(scene) if isinstance(scene, str | Path) else "custom"
        seed = self.options.seed
        world = scene if isinstance(scene, World) else World(load_scene(scene, seed), seed=seed)
        world.pick_failure, world.place_noise = self.options.pick_failure, self.options.place_noise
        return world

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise ArmchatError("A request is still running in this conversation. Stop it, or wait for it.")
        try:
            yield
        except BaseException:
            if not self.pending:  # a recorder that is dropped leaves its trace interrupted
                self._open, self._record = None, self.engine.store.recorder(self.id)
            raise
        finally:
            self._busy.release()
            self.controls.stopping = self.controls.pausing = False

    def _begin(self, request: str, program: str | None, fork: events.Fork | None = None) -> dict[str, Any]:
        _ = self.engine.graph  # built before the clock starts
        language = self.past.language if program is not None else language_of(request, self.past.language)
        tally = Tally.model_validate(fork.tally if fork else {})
        self._open = Open(trace=self.engine.store.new_id(), began=self.world.time, tally=tally)
        self.controls.language, snapshot = language, self._keep_world()
        shared = {"request": request, "language": language, "snapshot": snapshot}
        names = {"trace": self._open.trace, "conversation": self.id, "scene": self.scene_name}
        routines = {name: self.engine.routines.program(name) or "" for name in self.engine.routines.names()}
        past = {"memory": self.past.model_dump(mode="json"), "routines": routines, "fork": fork}
        self._emit(events.Started(program=program, options=self.options, **past, **shared, **names))  # type: ignore[arg-type]
        self.show()
        given = {"is_exec": program is not None, "program": program or "", "functions": self.past.functions}
        return shared | given | {"start": self.table.to_json()}

    def _answer(self, text: str) -> Command[Any]:
        self._emit(events.Answered(answer=text, options=self.options))
        self.show()
        return Command(resume=text)

    def _converse(self, start: Any, answers: Sequence[str], id: str) -> Result:
        result = self._advance(start, id)
        for answer in answers:
            if result.outcome == "needs_answer":
                result = self._advance(self._answer(checked_request(answer)), id)
        self._emit(events.Finished(text=result.reply, result=result))
        if not self.pending:
            self._open = None
        return result

    def _advance(self, start: Any, id: str) -> Result:
        """Runs the graph until it has reported or asked."""
        request, self._open = self._open, self._open and self._open.model_copy(update={"question": None})
        assert request is not None
        config = {"configurable": {"thread_id": request.trace}}
        values = self.engine.graph.invoke(start, config, context=self._context(request.tally), durability="sync")  # type: ignore[call-overload]
        state = State.model_validate({key: value for key, value in values.items() if key != "__interrupt__"})
        if self.controls.drags and not self.controls.stopping:
            self.controls.apply_drags()
            self.controls.show()
        if state.question:
            question = question_of(state, self.table)
            self._open = request.model_copy(update={"question": question})
            self._emit(question)
        else:
            memory = remembered(self.past.memory, state, self.table, request.tally.actions)
            self.past = Past(memory=memory, functions=state.functions, language=state.language)
        result = result_of(state, request, self.world, id)
        self._save()
        return result

    def _context(self, tally: Tally) -> Context:
        engine = self.engine
        return Context(
            options=self.options,
            memory=self.past.memory,
            controls=self.controls,
            tally=tally,
            emit=self._emit,
            model=self._chosen_model,
            sandbox=engine.sandbox,
            skills=engine.registry.skills,
            routines=engine.routines,
            retriever=engine.retriever,
            keep_world=self._keep_world,
        )

    def _chosen_model(self) -> Model:
        return self._model or self.engine.model(self.options.model)

    def _keep_world(self) -> str:
        return self.engine.store.put_snapshot(self._open.trace if self._open else self.id, self.world.snapshot())

    def _save(self) -> None:
        waiting = self._open if self.pending else None
        snapshot = self.engine.store.put_snapshot(self.id, self.world.snapshot())
        saved = Saved(scene=self.scene_name, options=self.options, snapshot=snapshot, past=self.past, waiting=waiting)
        self.engine.store.save_conversation(self.id, saved.model_dump(mode="json"))

    def _emit(self, event: events.Event) -> None:
        if self._open:
            self._open.tally(event)
        self._record(event)
        if self.listener:
            self.listener(event)


def checked_request(text: str) -> str:
    if not text.strip():
        raise ArmchatError('The request is empty. Try "put the red block in the tray".')
    if len(text) > MAX_REQUEST_CHARS:
        raise ArmchatError(f"The request has {len(text):,} characters, and the limit is {MAX_REQUEST_CHARS:,}.")
    return text.encode(errors="replace").decode()  # a lone surrogate could not be stored
