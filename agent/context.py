"""What the nodes work with, and what cannot be put in a checkpoint."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from armchat.agent.conversation.tally import Tally
from armchat.agent.events import Listener
from armchat.agent.models.model import Model
from armchat.agent.options import Options
from armchat.agent.retrieval import Retriever
from armchat.agent.running.controls import Controls
from armchat.agent.sandbox.sandbox import Sandbox
from armchat.plugins.contract import Skill
from armchat.plugins.memory import Memory
from armchat.plugins.routines import Routines
from armchat.sim.world import World


@dataclass(frozen=True)
class Context:
    """`model` opens the model when first called. `keep_world` stores a snapshot and returns its key."""

    options: Options
    memory: Memory
    controls: Controls
    tally: Tally
    emit: Listener
    model: Callable[[], Model]
    sandbox: Sandbox
    skills: Mapping[str, Skill]
    routines: Routines
    retriever: Retriever
    keep_world: Callable[[], str]

    @property
    def world(self) -> World:
        return self.controls.world
