"""What went wrong with an endpoint, in words that name the fix."""

import json
import re
from http import HTTPStatus

import httpx2
import openai

from armchat.agent.models.model import ModelError

DETAIL_CHARACTERS = 300
FILTERED = "The provider's content filter withheld the reply. Reword the request."

# The wordings of OpenAI, Azure, vLLM, Ollama and llama.cpp, tried in order.
_ADVICE_BY_WORDING = {
    r"context.(length|size|window)|prompt is too long": "The prompt is too long for the model. Shorten the request.",
    r"content.?filter|content management policy": FILTERED,
    r"insufficient_quota": "The account has no credit left. Check its billing.",
    r"\btool|function.call": "The model may not support tool calls. Use --strategy code.",
}
_ADVICE_BY_STATUS = {
    401: "The key was refused. Check OPENAI_API_KEY, or AZURE_OPENAI_API_KEY for Azure.",
    403: "The key may not use this model. Check its permissions.",
    404: "Check the model's name, and the endpoint's URL, which for most servers ends in /v1.",
    429: "Too many requests. Wait, then try again.",
}


class EndpointError(ModelError):
    """One failed attempt."""

    def __init__(
        self, message: str, *, transient: bool = False, retry_after: float = 0, objection: str | None = None
    ) -> None:
        super().__init__(message)
        self.transient = transient
        self.retry_after = retry_after
        """Seconds that the endpoint asked us to wait."""
        self.objection = objection
        """What the endpoint said, if it rejected the request as malformed."""


def explain(error: Exception, where: str, key: str) -> EndpointError:
    """Describe an exception of the client's. `key` never appears in the result."""

    def brief(text: object) -> str:
        hidden = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[key]", str(text))
        return "".join(filter(str.isprintable, " ".join(hidden.split())))[:DETAIL_CHARACTERS].rstrip(".")

    if isinstance(error, openai.APIStatusError):
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or ""
        return _refusal(error, where, brief(detail))
    if isinstance(error, openai.APIConnectionError | httpx2.TransportError):
        return EndpointError(
            f"The connection to {where} failed ({brief(_root_cause(error))}). "
            "Check the address, and that the server is running.",
            transient=True,
        )
    if isinstance(error, openai.APIError):
        return EndpointError(f"{where} broke off its reply: {brief(error.message)}. Try again.", transient=True)
    return EndpointError(f"{where} sent no chat completion ({brief(error)}). Check that it is OpenAI-compatible.")


def _root_cause(error: BaseException) -> str:
    return _root_cause(error.__cause__) if error.__cause__ else str(error) or type(error).__name__


def _refusal(error: openai.APIStatusError, where: str, detail: str) -> EndpointError:
    status, body = error.status_code, json.dumps(error.body, default=str).lower()
    by_wording = next((advice for wording, advice in _ADVICE_BY_WORDING.items() if re.search(wording, body)), None)
    busy = status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or status >= 500
    advice = by_wording or _ADVICE_BY_STATUS.get(status) or ("Try again later." if busy else "Check the settings.")
    # A refusal of the key often quotes part of it.
    said = f": {detail}" if detail and status != HTTPStatus.UNAUTHORIZED else ""
    malformed = status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY) and not by_wording
    delay = error.response.headers.get("retry-after", "")
    return EndpointError(
        f"HTTP {status} from {where}{said}. {advice}",
        transient=busy and not by_wording,
        retry_after=float(delay) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", delay) else 0,
        objection=body if malformed else None,
    )
