"""The ways in which a skill ends early."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from armchat.plugins.wording.naming import called
from armchat.plugins.wording.phrase import Phrase, phrase, verbatim
from armchat.sim.errors import MotionError
from armchat.sim.stage import Stage


class SkillError(Exception):
    """A skill could not do its job. Programs may catch it, and otherwise its message goes to the model."""

    def __init__(self, reason: str | Phrase) -> None:
        self.reason = reason if isinstance(reason, Phrase) else verbatim(str(reason))
        super().__init__(self.reason.words("en"))


class Refusal(SkillError):
    """The table does not allow it, however the program is written: absent, out of reach, no room."""


class Mishap(SkillError):
    """A motion was made and went wrong."""


class Interruption(BaseException):
    """Ends a program from outside. It is no `Exception`, so that neither a program nor a skill swallows it."""


class Question(Interruption):
    """Only the user can settle this. The program is rehearsed again with the answer stored under `key`.

    `topic` is what the embedded model is told was asked. With no options, the answer is a request of its own.
    """

    def __init__(
        self, key: str, topic: str, text: Phrase, options: Sequence[str] = (), labels: Sequence[Phrase] = ()
    ) -> None:
        super().__init__(text.words("en"))
        self.key, self.topic, self.text = key, topic, text
        self.options, self.labels = list(options), list(labels) or [verbatim(option) for option in options]


class Declined(Interruption):
    """The program gave the request up."""

    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


class Departure(Interruption):
    """The real run has stopped following its rehearsal."""


class OutOfMotions(Interruption):
    """The request has used up its motions."""


@contextmanager
def motion_rules(stage: Stage) -> Iterator[None]:
    """Words a motion that the simulator forbids."""
    try:
        yield
    except MotionError as error:
        details = {
            key: called(stage.table(), value) if isinstance(value, str) else f"{value:z.2f}"
            for key, value in error.details.items()
        }
        is_misuse = error.code in ("hand_full", "hand_empty")
        raise (SkillError if is_misuse else Refusal)(phrase(f"motion.{error.code}", **details)) from None
