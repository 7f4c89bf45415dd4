"""Keeps other sites and other people away from the robot, and keeps the page from loading anything from elsewhere."""

import hashlib
import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
COOKIE = "armchat_token"
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'"
)
# Chainlit compiles a custom element in the browser, and writes its own style sheets.
CHAINLIT_POLICY = f"{POLICY}; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'"


class Guard:
    """ASGI middleware. `host` is the loopback address listened on; with None any name will do, and `token` decides."""

    def __init__(self, app: ASGIApp, *, host: str | None, token: str | None) -> None:
        self._app = app
        self._names = None if host is None else {host, *LOOPBACK_NAMES}
        self._digest = None if token is None else _digest(token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = CHAINLIT_POLICY if scope["path"] == "/chat/" else POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        response = None if scope["type"] == "lifespan" else self._intercept(HTTPConnection(scope))
        if response is None:
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before the handshake, this is answered with 403
        else:
            await response(scope, receive, send_with_policy)

    def _intercept(self, visit: HTTPConnection) -> Response | None:
        host = visit.headers.get("host", "").lower()
        if self._names is not None and re.sub(r":\d+$", "", host) not in self._names:
            return PlainTextResponse("armchat does not answer to this host name.", 403)
        if _is_from_elsewhere(visit, host):
            return PlainTextResponse("armchat does not answer to other sites.", 403)
        if self._digest is None:
            return None
        if secrets.compare_digest(_digest(visit.query_params.get("token", "")), self._digest):
            welcome = RedirectResponse("/" + visit.url.path.lstrip("/\\"))
            welcome.set_cookie(COOKIE, self._digest, httponly=True, samesite="lax")
            return welcome
        if secrets.compare_digest(visit.cookies.get(COOKIE, "").encode(), self._digest.encode()):
            return None
        return PlainTextResponse("armchat needs its token. Open the address that it printed, with ?token=.", 403)


def _is_from_elsewhere(visit: HTTPConnection, host: str) -> bool:
    """Another site may link to a page, and do nothing else."""
    if (origin := visit.headers.get("origin")) is not None:
        return origin.lower() not in (f"http://{host}", f"https://{host}")
    is_foreign = visit.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return is_foreign and visit.headers.get("sec-fetch-dest") != "document"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
