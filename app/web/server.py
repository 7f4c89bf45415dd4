"""Serves the chat and the viewer until interrupted."""

import ipaddress
import socket
import sys
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import uvicorn

from armchat.agent.engine import Engine
from armchat.agent.models.selection import check_spec
from armchat.agent.options import Options
from armchat.app.web.chainlit_app import load_chainlit
from armchat.app.web.guard import Guard
from armchat.app.web.house import House
from armchat.app.web.site import build_site
from armchat.sim.errors import ArmchatError
from armchat.sim.scene import Scene

DEFAULT_PORT = 8400
MIN_TOKEN_LENGTH = 8
MAX_MESSAGE_BYTES = 1_000_000
SHUTDOWN_SECONDS = 2


def serve(
    engine: Engine,
    *,
    scene: str | Path | Scene,
    options: Options,
    host: str,
    port: int | None,
    token: str | None,
    open_browser: bool,
    path: str = "/",
) -> None:
    """`scene` and `options` are those of new conversations. With no `port`, takes the usual one or any that is free."""
    is_loopback = _is_loopback(host)
    if not is_loopback and token is None:
        raise ArmchatError(f"Anyone who can reach {host} could drive the robot. Add --token with a long secret.")
    if token is not None and len(token) < MIN_TOKEN_LENGTH:
        raise ArmchatError(f"The token is easy to guess. Give --token at least {MIN_TOKEN_LENGTH} characters.")
    house = House(engine, scene, options)
    with _listen(host, port) as listener, tempfile.TemporaryDirectory(prefix="armchat-") as scratch:
        if path == "/":
            check_spec(options.model, engine.settings)
            house.warmup.start(options.model)
        site = build_site(house, load_chainlit(house, Path(scratch)))
        name = f"[{host}]" if ":" in host else host
        config = uvicorn.Config(
            Guard(site, host=name if is_loopback else None, token=token),
            log_level="error",
            proxy_headers=False,
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        name = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(name, name)
        query = "?" + urlencode({"token": token}) if token else ""
        url = f"http://{name}:{listener.getsockname()[1]}{path}{query}"
        print(f"armchat is at {url} (Ctrl+C quits)", file=sys.stderr, flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, DEFAULT_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise ArmchatError(
            f"Cannot listen on {host}, port {port or 0}: {cause}. Choose another --port or --host."
        ) from None
