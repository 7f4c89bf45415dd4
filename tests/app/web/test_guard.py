import socket

import httpx2
import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from armchat.agent.options import Options
from armchat.app.web.guard import Guard
from armchat.app.web.server import serve
from armchat.sim.errors import ArmchatError

PATHS = ["/", "/chat/", "/api/conversations", "/chat/ws/socket.io/?EIO=4&transport=polling"]
FOREIGN = [
    {"Host": "evil.example"},
    {"Host": "127.0.0.1.evil.example"},
    {"Origin": "http://evil.example"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
]


@pytest.mark.parametrize("headers", FOREIGN, ids=str)
def test_a_request_from_elsewhere_is_forbidden(server, headers):
    with httpx2.Client(base_url=server.url, headers=headers, timeout=60) as client:
        assert {client.get(path).status_code for path in PATHS} == {403}


@pytest.mark.parametrize("path", ["/c/any/live", "/chat/ws/socket.io/?EIO=4&transport=websocket"])
def test_a_websocket_from_another_site_is_forbidden(server, path):
    with (
        pytest.raises(InvalidStatus, match="403"),
        connect(f"ws://127.0.0.1:{server.port}{path}", origin="http://evil.example"),
    ):
        pass


@pytest.mark.parametrize("path", ["/", "/chat/"])
def test_pages_may_load_nothing_from_elsewhere(server, path):
    page = httpx2.get(server.url + path, follow_redirects=True, timeout=60)
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    assert "https://" not in page.text


def test_uploads_are_off(server):
    features = httpx2.get(f"{server.url}/chat/project/settings", timeout=60).json()["features"]
    assert features["spontaneous_file_upload"]["enabled"] is False


def test_the_token_is_asked_for_once_and_then_leaves_the_address():
    client = TestClient(Guard(PlainTextResponse("inside"), host=None, token="a long secret"))
    assert client.get("/c/1").status_code == 403
    assert client.get("/c/1", params={"token": "a wrong guess"}).status_code == 403
    welcome = client.get("/c/1", params={"token": "a long secret"})
    assert (welcome.text, welcome.url.path, welcome.url.query) == ("inside", "/c/1", b"")
    assert client.get("/").text == "inside"
    assert client.get("/", headers={"Origin": "http://evil.example"}).status_code == 403


def start(engine, **changes):
    usual = {"scene": "default", "options": Options(), "host": "127.0.0.1", "port": None, "token": None}
    serve(engine, open_browser=False, **usual | changes)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [({"host": "0.0.0.0"}, "Add --token"), ({"token": "abc"}, "at least 8"), ({"scene": "nowhere"}, "Scene nowhere")],
)
def test_an_unsafe_or_mistaken_start_is_refused(engine, changes, complaint):
    with pytest.raises(ArmchatError, match=complaint):
        start(engine, **changes)


def test_a_port_in_use_is_named(engine):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ArmchatError, match=f"port {port}.*Choose another --port"):
            start(engine, port=port)
