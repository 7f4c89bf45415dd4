"""A model that gives prepared replies. It proves how the graph behaves, and nothing about understanding."""

from armchat.agent.models.model import Completion, Model, ModelError


class ScriptedModel(Model):
    """Each reply is a text, a Completion, an exception or a function of the messages. The last one repeats."""

    name = "scripted"

    def __init__(self, *replies, tuned=False, second=None):
        self.replies, self.tuned, self.second = list(replies), tuned, second
        self.prompts = []

    def complete(self, messages, *, on_token=None, poll=None, **_):
        self.prompts.append(list(messages))
        if not self.replies:
            raise ModelError("The script has no reply.")
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(messages) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        completion = reply if isinstance(reply, Completion) else Completion(reply)
        for piece in completion.text.splitlines(keepends=True):
            if poll:
                poll()
            if on_token:
                on_token(piece)
        return completion

    def alternative(self, messages, **_):
        return self.second
