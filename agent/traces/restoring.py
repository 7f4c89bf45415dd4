"""Sessions and engines in which a recorded request can run again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from armchat.agent.conversation.saved import Past
from armchat.agent.engine import Engine
from armchat.agent.events import Started
from armchat.agent.models.model import Model
from armchat.agent.retrieval import Retriever
from armchat.agent.sandbox.sandbox import Sandbox
from armchat.agent.session import Session
from armchat.agent.traces.trace import Summary
from armchat.sim.errors import ArmchatError
from armchat.sim.world import World


def restored(engine: Engine, start: Started, snapshot: bytes, model: str | Model | None) -> Session:
    """A new conversation on that table, with the memory and the options that the request began with."""
    options = start.options.model_dump(exclude={"model"})
    session = Session(World.restore(snapshot), engine=engine, model=model, **options)
    session.past, session.scene_name = Past.model_validate(start.memory), start.scene
    return session


@contextmanager
def distrusting(summary: Summary) -> Iterator[None]:
    """An imported trace can hold any values, so whatever they cause is the file's fault and not a bug."""
    try:
        yield
    except Exception as error:
        if isinstance(error, ArmchatError) or not summary.imported:
            raise
        raise ArmchatError(
            f"Trace {summary.id} cannot be run again ({type(error).__name__}): it is damaged, or from another version "
            f"of armchat. `armchat replay {summary.id}` still plays it back."
        ) from error


@contextmanager
def scratch_engine(engine: Engine, routines: dict[str, str]) -> Iterator[Engine]:
    """The engine's skills and sandbox, with these routines and an empty store. All that it writes is thrown away."""
    with TemporaryDirectory(prefix="armchat-") as home, _Scratch(engine, Path(home)) as scratch:
        for name, program in routines.items():
            scratch.routines.save(name, program)
        yield scratch


class _Scratch(Engine):
    def __init__(self, lender: Engine, home: Path) -> None:
        super().__init__(lender.settings.model_copy(update={"home": home}))
        self.registry = lender.registry
        self._lender = lender

    @property
    def sandbox(self) -> Sandbox:
        return self._lender.sandbox

    @property
    def retriever(self) -> Retriever:
        return _NoRetriever()


class _NoRetriever(Retriever):
    """Recorded replies do not depend on the prompt, so the embedding model need not be loaded for it."""

    def __init__(self) -> None: ...

    def lines(self, *args: Any, **kwargs: Any) -> list[str]:
        return []
