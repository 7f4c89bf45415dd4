"""A model behind OpenAI, Azure or a compatible server."""

import time
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

from langchain_openai.chat_models.base import BaseChatOpenAI

from armchat.agent.models.connection import POLL_SECONDS, Connection, schema_format, to_completion
from armchat.agent.models.failures import EndpointError
from armchat.agent.models.model import Completion, Message, Model
from armchat.agent.settings import Settings

TRIES = 4
FIRST_PAUSE_SECONDS = 0.5
MAX_PAUSE_SECONDS = 60
THINKING_TOKENS = 8192  # A reasoning model's hidden tokens count against its limit.
# These refuse `max_tokens` for reasoning models, while Ollama knows no other name for it.
HOSTS_WITH_COMPLETION_TOKENS = (".openai.com", ".azure.com")


class RemoteModel(Model):
    """Learns from the endpoint's refusals which optional fields it does not take, and leaves those out."""

    def __init__(self, name: str, chat: BaseChatOpenAI, settings: Settings) -> None:
        self.name = name
        address = urlsplit(str(chat.root_client.base_url))
        self._connection = Connection(chat, address.netloc.rpartition("@")[2], settings.timeout)
        self._temperature = settings.temperature
        self._refused = {"max_tokens"} if str(address.hostname).endswith(HOSTS_WITH_COMPLETION_TOKENS) else set()
        self._thinking_tokens = 0

    def complete(
        self,
        messages: Sequence[Message],
        *,
        max_tokens: int,
        grammar: str | None = None,
        json_schema: dict[str, Any] | None = None,
        tools: Sequence[dict[str, Any]] | None = None,
        on_token: Callable[[str], None] | None = None,
        poll: Callable[[], None] | None = None,
    ) -> Completion:
        tries = 0
        while True:
            tries += 1
            body = self._body(max_tokens, json_schema, tools)
            try:
                completion = to_completion(self._connection.ask(messages, body, on_token, poll))
            except EndpointError as error:
                if tries == TRIES or error.retry_after > MAX_PAUSE_SECONDS:
                    raise
                if error.transient:
                    _pause(error.retry_after or FIRST_PAUSE_SECONDS * 2 ** (tries - 1), poll)
                elif field := _refused_field(error, body):
                    self._refused.add(field)
                else:
                    raise
                continue
            only_thought = completion.cut_off and not (completion.text or completion.tool_calls)
            if not only_thought or self._thinking_tokens or tries == TRIES:
                return completion
            self._thinking_tokens = THINKING_TOKENS

    def close(self) -> None:
        self._connection.close()

    def _body(
        self, max_tokens: int, json_schema: dict[str, Any] | None, tools: Sequence[dict[str, Any]] | None
    ) -> dict[str, Any]:
        formats = [schema_format(json_schema), {"type": "json_object"}] if json_schema else []
        fields = {
            "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens": (
                max_tokens + self._thinking_tokens
            ),
            "temperature": self._temperature,
            "stream_options": {"include_usage": True},
            "response_format": next((form for form in formats if form["type"] not in self._refused), None),
            "tools": list(tools) if tools else None,
        }
        return {name: value for name, value in fields.items() if value is not None and name not in self._refused}


def _refused_field(error: EndpointError, body: dict[str, Any]) -> str | None:
    """The field to do without. Servers word a refusal of JSON mode in many ways, so it is the default suspect."""
    if error.objection is None:
        return None
    named = [field for field in ("temperature", "stream_options") if field in error.objection]
    if "max_completion_tokens" in error.objection and "support" in error.objection:
        named.append("max_tokens")
    return next((field for field in named if field in body), body.get("response_format", {}).get("type"))


def _pause(seconds: float, poll: Callable[[], None] | None) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if poll:
            poll()
        time.sleep(POLL_SECONDS)
