"""Progress bars for the model's files."""

from typing import Self

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn, TransferSpeedColumn

from armchat.app.cli.terminal import console, inert


class Downloads:
    """Says what is being fetched, and on a terminal draws a bar under that until it is complete."""

    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._what: str | None = None
        self._bar = Progress(
            BarColumn(),
            TextColumn("{task.percentage:>3.0f}%"),
            DownloadColumn(),
            TransferSpeedColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.live.stop()

    def show(self, what: str, done: int, total: int) -> None:
        if what != self._what:
            self._what = what
            self._console.print(inert(what))
            self._bar.reset(self._task, total=total, completed=done)
            self._bar.start()
        self._bar.update(self._task, completed=done)
        if done >= total:
            self._bar.live.stop()
