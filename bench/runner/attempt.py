"""What is kept of one system's try at one episode: a line of `episodes.jsonl`."""

from armchat.agent.result import Exchange, Outcome, Record, Seconds, Tokens
from armchat.bench.checker import Verdict


class Call(Record):
    """One reply of the model. Only the embedded model gives a confidence."""

    job: str
    text: str
    confidence: float | None
    error: str | None
    seconds: float


class Turn(Record):
    """One request: its result line less the poses, and the model's replies."""

    request: str
    outcome: Outcome
    reply: str
    questions: list[Exchange]
    said: list[str]
    skipped: list[str]
    programs: list[str]
    calls: list[Call]
    model_calls: int
    tokens: Tokens
    seconds: Seconds
    trace: str


class Attempt(Record):
    """Only a `timed` attempt had the machine to itself, so only its seconds and memory mean anything."""

    suite: str
    episode: str
    group: str
    language: str
    system: str
    model: str
    verdict: Verdict
    expect: str
    should_ask: bool | None
    turns: list[Turn]
    picks: int
    dragged: str | None
    timed: bool = False
    memory_mb: float | None = None
    stamp: str
