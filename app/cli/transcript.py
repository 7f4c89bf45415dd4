"""A conversation in a terminal, live or from a trace: requests, the inner monologue, questions and replies."""

from rich.console import Console
from rich.text import Text

from armchat.agent import events
from armchat.agent.result import Result
from armchat.app.cli.terminal import badge, inert, one_line, styled

_GUTTER = "  │ "
_JOBS_THAT_WRITE_CODE = ("program", "rewrite", "function")


class Transcript:
    """A listener. `typed` is what the user has just typed, which is on the screen already."""

    def __init__(self, console: Console, *, quiet: bool = False) -> None:
        self.typed: str | None = None
        self._console = console
        self._monologue = None if quiet else _Monologue(console)

    def __call__(self, event: events.Event) -> None:
        if not isinstance(event, events.Started | events.Asked | events.Answered | events.Finished):
            if self._monologue:
                self._monologue.show(event)
            return
        if self._monologue:
            self._monologue.end_line()
        match event:
            case events.Started():
                self._user(event.request if event.program is None else None)
            case events.Answered():
                self._user(event.answer)
            case events.Asked():
                self.question(event)
            case events.Finished():
                self._reply(event.result)

    def heading(self, text: Text) -> None:
        if self._monologue:
            self._monologue.end_line()
        self._console.print(text)

    def question(self, asked: events.Asked) -> None:
        self._console.print(styled(asked.text))
        for number, label in enumerate(asked.labels, 1):
            self._console.print(f"  {number}) {one_line(label)}")

    def _user(self, text: str | None) -> None:
        if text and text != self.typed:
            self._console.print(styled(f"> {text}", "bold"))
        self.typed = None

    def _reply(self, result: Result) -> None:
        if not (result.outcome == "needs_answer" and any(result.reply == asked.text for asked in result.questions)):
            self._console.print(styled(result.reply))
        facts = f" · {result.seconds.total:.1f} s · trace {one_line(result.trace)}"
        self._console.print(Text.assemble(badge(result.outcome), (facts, "dim")))


class _Monologue:
    """Each event's line, and the model's code as it is written."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._writing_code = False
        self._mid_line = False
        self._streamed = ""

    def show(self, event: events.Event) -> None:
        if isinstance(event, events.Token):
            if self._writing_code:
                self._streamed += event.piece
                self._code(event.piece)
            return
        if event.text:
            self.end_line()
            text = styled(event.text.replace("\n", "\n    "), "dim")
            self._console.print(Text.assemble("  ", _mark(event), " ", text))
        match event:
            case events.Prompted():
                self.end_line()
                self._writing_code = event.job in _JOBS_THAT_WRITE_CODE
            case events.Wrote():
                if event.program.strip() not in self._streamed:
                    self.end_line()
                    self._code(event.program)
                self._streamed = ""
            case events.Planned() if len(event.steps) > 1:
                for number, step in enumerate(event.steps, 1):
                    self._console.print(f"    {number}. {one_line(step)}", style="dim")

    def end_line(self) -> None:
        if self._mid_line:
            self._console.print()
            self._mid_line = False

    def _code(self, piece: str) -> None:
        for line in inert(piece).splitlines(keepends=True):
            gutter = "" if self._mid_line else _GUTTER
            self._console.print(Text.assemble((gutter, "dim"), (line, "cyan")), end="")
            self._mid_line = not line.endswith("\n")


def _mark(event: events.Event) -> tuple[str, str]:
    match event:
        case events.Rehearsed() | events.Acted() | events.Observed() | events.StepEnded():
            return ("✓", "green") if event.ok else ("✗", "red")
        case events.Recovering() | events.Dragged() | events.Stopped():
            return "!", "yellow"
        case events.Said():
            return "· (the program's words, unchecked)", "dim italic"
        case _:
            return "·", "dim"
