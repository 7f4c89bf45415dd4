"""Keeps a rewrite from hiding that an object which the user named is absent or out of reach."""

from armchat.agent.state import Failure, State
from armchat.plugins.rehearsal import Rehearsal
from armchat.plugins.wording.phrase import Phrase, phrase
from armchat.sim.table import Body, Table

# Refusals that are about one object, with the blank that words it.
_SUBJECTS = {"find.absent": "what", "motion.out_of_reach": "name", "motion.too_far": "names"}
_LANGUAGES = ("en", "ja")


def is_shortfall(failure: Failure, state: State, table: Table) -> bool:
    """Whether the refusal is of something that was asked for, and not of a slip in the model's wording."""
    if failure.kind != "refusal" or (subject := _subject(failure.reason)) is None:
        return False
    if state.calls and failure.reason.key != "find.absent":
        return True  # one call at a time, a model meets such a block on its way through all of them
    at_hand = {body.color for body in table.bodies.values() if table.can_reach(body.name)}
    colors = _entries(subject, "colored")
    return bool(colors) and (
        _is_said(subject, state) or any(_is_said(phrase(f"color.{color}"), state) for color in colors - at_hand)
    )


def stand_in(rehearsal: Rehearsal, state: State, table: Table) -> Failure | None:
    """The refusal again, if the program that follows it uses an object of that kind which the user never named."""
    failure = state.failure
    if state.calls or not (failure and failure.reason in state.skipped and (subject := _subject(failure.reason))):
        return None
    goals = [entry.goal for entry in rehearsal.entries]
    used = [table[name] for goal in goals for name in (goal.block, goal.support) if name in table]

    def is_unasked(body: Body) -> bool:
        is_asked = _is_said(phrase(f"color.{body.color}"), state) or body.name in state.request
        return body.kind in _entries(subject, "kind") and not is_asked

    return failure.model_copy(update={"kind": "declined"}) if any(map(is_unasked, used)) else None


def _subject(reason: Phrase) -> Phrase | None:
    value = reason.values.get(_SUBJECTS.get(reason.key, ""))
    value = value[0] if isinstance(value, list) else value
    return value if isinstance(value, Phrase) else None


def _entries(words: Phrase, section: str) -> set[str]:
    """The entries of one section of the catalogue that a phrase is made of."""
    own = {words.key.removeprefix(f"{section}.")} - {words.key}
    return own.union(*(_entries(value, section) for value in words.values.values() if isinstance(value, Phrase)))


def _is_said(words: Phrase, state: State) -> bool:
    request = state.request.casefold().replace("_", " ")
    return any(words.words(language).removesuffix("色") in request for language in _LANGUAGES)
