"""Helps the embedded model to call a plugin skill, whose name and signature it has only just been shown."""

import re

from armchat.agent.context import Context
from armchat.agent.models.model import Completion, Message
from armchat.agent.state import State
from armchat.agent.writing.consulting import consult
from armchat.plugins.grammar import call_grammar

DOUBTFUL = 0.45  # probability under which a reply may be steered
_ONE_CALL = re.compile(r"\w+\(.*\)")


def steered(doubtful: Completion, messages: list[Message], state: State, context: Context) -> Completion:
    """If the request clearly means one plugin skill, the model is asked again and may only fill in its arguments.

    A reply of several steps or with a condition is kept, since one call would silently drop a part of the request.
    """
    skills = context.skills.values()
    skill = _ONE_CALL.fullmatch(doubtful.text.strip()) and context.retriever.meant(state.steps[state.step].do, skills)
    if not skill:
        return doubtful
    reply = consult(state, context, "rewrite", messages, grammar=call_grammar(skill, skills))
    # The probability of a name that was forced on it says nothing about the request.
    return Completion(reply.text, cut_off=reply.cut_off)
