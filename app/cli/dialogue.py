"""Carries a session's requests, questions and results to and from the terminal."""

import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from armchat.agent import events
from armchat.agent.result import Result
from armchat.agent.session import Session, checked_request
from armchat.app.cli.terminal import complain, console, one_line, print_json
from armchat.app.cli.transcript import Transcript
from armchat.sim.errors import ArmchatError

Turn = Callable[[Sequence[str]], Result]
"""Runs one request, given the answers that are left."""

_FAREWELLS = ("exit", "quit")


class Dialogue:
    """One conversation's terminal. `ask` puts a question to the user once the given answers have run out."""

    def __init__(self, answers: Iterable[str] | None, *, json: bool, quiet: bool, ask: bool = True) -> None:
        self.ok = True
        self.interrupted = False
        self._answers = deque(map(checked_request, answers or ()))
        self._json = json
        self._ask = ask and sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
        self._console = console(stderr=json)
        self._console.quiet = json and not (self._ask or self._console.is_terminal)
        self._transcript = Transcript(self._console, quiet=quiet)
        self._sent: str | None = None

    def listen(self, event: events.Event) -> None:
        if isinstance(event, events.Answered) and self._sent is None and self._answers:
            self._answers.popleft()
        if isinstance(event, events.Started | events.Answered):
            self._sent = None
        self._transcript(event)

    def heading(self, id: str) -> None:
        self._console.print(f"\n── {one_line(id)}", style="dim")

    def converse(self, session: Session, requests: Sequence[str], id: str = "") -> None:
        """Send each request in turn, until Ctrl-C. A question left from an earlier run takes the first answer."""
        if session.pending and self._answers:
            requests = [self._answers.popleft(), *requests]
        for request in requests:
            self.follow(session, self._sending(session, request, id), id)
            if self.interrupted:
                return

    def prompt(self, session: Session) -> bool:
        """Take requests from standard input until it ends, and return whether there were any."""
        if self._ask:
            self._console.print("Say what the arm should do. Ctrl-C stops it, and Ctrl-D ends.", style="dim")
        if session.pending:
            self._transcript.question(session.pending)
        count = 0
        while (text := self._read()) is not None:
            count += 1
            try:
                self.follow(session, self._sending(session, text))
            except ArmchatError as error:
                if not self._ask:
                    raise
                complain(str(error))
            if self.interrupted and not self._ask:
                break
            self.interrupted = False
        return self._ask or count > 0

    def follow(self, session: Session, turn: Turn, id: str = "") -> None:
        """See one request through its questions, and report what it came to."""
        result = self._stoppable(session, turn)
        while result.outcome == "needs_answer" and self._ask and (answer := self._read()) is not None:
            result = self._stoppable(session, self._sending(session, answer, id))
        self.ok &= result.ok
        if self._json:
            print_json(result.model_dump(mode="json"))

    def _sending(self, session: Session, text: str, id: str = "") -> Turn:
        def send(answers: Sequence[str]) -> Result:
            self._sent = text
            return session.send(text, answers=answers, id=id)

        return send

    def _stoppable(self, session: Session, turn: Turn) -> Result:
        def stop() -> None:
            self.interrupted = True
            session.stop()

        with _on_ctrl_c(stop):
            return turn(tuple(self._answers))

    def _read(self) -> str | None:
        """The next line that is not blank, or None at the end."""
        text = ""
        while not text:
            try:
                text = self._input().strip().lstrip("\ufeff")
            except EOFError:
                if self._ask:
                    self._console.print()
                return None
        if not self._ask:
            return text
        self._transcript.typed = text
        return None if text.lower() in _FAREWELLS else text

    def _input(self) -> str:
        if not self._ask:
            return input()
        if self._json or not sys.stdout.isatty():
            print("> ", end="", file=sys.stderr, flush=True)
            return input()
        with suppress(ImportError):  # Windows edits lines without it
            import readline  # noqa: F401
        return input("> ")


@contextmanager
def _on_ctrl_c(stop: Callable[[], None]) -> Iterator[None]:
    """The first Ctrl-C calls `stop`. A second one interrupts as usual."""

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, previous)
        stop()

    previous = signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
