"""Records docs/media/demo.webp from the real product, with the embedded model.

PYTHONPATH=tests python scripts/record_demo.py

Screenshots are slow, so the world is run slowly, and each picture is shown for the simulated time that it covered.
"""

import io
import json
import tempfile
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, WebSocket, sync_playwright
from served import Server, Tab, launch

MEDIA = Path(__file__).parent.parent / "docs" / "media"
WINDOW = {"width": 1140, "height": 640}
SPEED = 2  # as the page's own control shows
STEP = 0.1  # simulated seconds for each picture
SLOWEST = 0.02  # a pace
KEYSTROKES = 3  # for each picture
QUALITY = 80


class Film:
    def __init__(self, page: Page, url: str) -> None:
        self._pictures: list[Image.Image] = []
        self._milliseconds: list[int] = []
        self._clock = 0.0
        page.on("websocket", self._listen)
        self.tab = Tab(page, url)
        page.locator("#readiness").wait_for(state="hidden")
        self.tab.set_pace(STEP)
        page.evaluate(f"for (const option of document.querySelector('#pace')) option.text = '{SPEED}×'")

    def hold(self, seconds: float) -> None:
        self._pictures.append(Image.open(io.BytesIO(self.tab.page.screenshot())).convert("RGB"))
        self._milliseconds.append(round(1000 * seconds))

    def type(self, text: str) -> None:
        for end in range(KEYSTROKES, len(text) + KEYSTROKES, KEYSTROKES):
            self.tab.input.fill(text[:end])
            self.hold(0.07)
        self.hold(0.4)
        self.tab.input.press("Enter")

    def follow(self, turn: int, outcome: str) -> None:
        """Until the reply to this turn, which must have this outcome."""
        while self.tab.replies.count() < turn:
            before, began = self._clock, time.monotonic()
            self.hold(0)
            self.tab.set_pace(max(SLOWEST, STEP / (time.monotonic() - began)))
            self._milliseconds[-1] = max(20, round(1000 * (self._clock - before) / SPEED))
        self.tab.expect_outcome(turn, outcome)
        self.tab.page.wait_for_timeout(1000)
        self.hold(1.8)

    def save(self, path: Path) -> None:
        first, *rest = self._pictures
        first.save(path, save_all=True, append_images=rest, duration=self._milliseconds, quality=QUALITY, kmax=0)
        seconds = sum(self._milliseconds) / 1000
        print(f"{path}: {len(self._pictures)} pictures, {seconds:.1f} s, {path.stat().st_size / 1e6:.2f} MB")

    def _listen(self, socket: WebSocket) -> None:
        def note(text: str | bytes) -> None:
            self._clock = json.loads(text).get("time", self._clock)

        if socket.url.endswith("/live"):
            socket.on("framereceived", note)


def record(film: Film) -> None:
    film.hold(1.0)
    film.type("Put the red block in the bowl")
    film.follow(1, "needs_answer")
    choice = film.tab.chat.locator(".choice").first
    choice.hover()
    film.hold(0.7)
    choice.click()
    film.tab.page.mouse.move(0, 0)
    film.follow(2, "done")
    film.type("青いブロックと緑のブロックを入れ替えて")
    film.follow(3, "done")
    film.hold(1.0)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        sync_playwright() as playwright,
        launch(playwright) as browser,
    ):
        film = Film(browser.new_page(viewport=WINDOW), server.url)
        record(film)
        film.save(MEDIA / "demo.webp")
