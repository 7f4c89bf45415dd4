"""What is stored of a conversation, so that it can be taken up after a restart."""

from armchat.agent.conversation.tally import Tally
from armchat.agent.events import Asked
from armchat.agent.options import Options
from armchat.agent.result import Record
from armchat.plugins.memory import Memory


class Past(Record):
    """All that earlier requests hand on to the next."""

    memory: Memory = Memory()
    functions: dict[str, str] = {}
    language: str = "en"


class Open(Record):
    """A request that has begun. `question` is set while it waits for the user."""

    trace: str
    began: float
    """The world's time at its start, in simulated seconds."""
    tally: Tally
    question: Asked | None = None


class Saved(Record):
    scene: str
    options: Options
    snapshot: str
    past: Past
    waiting: Open | None = None
