"""Measures how quickly the page answers Enter, and the rate of poses while the embedded model works for another tab.

PYTHONPATH=tests python scripts/measure_browser.py
"""

import statistics
import tempfile
import threading
import time
from itertools import pairwise
from pathlib import Path

from playwright.sync_api import sync_playwright
from served import Server, Tab, Visitor, launch

REQUESTS = 15
QUESTION = "一番左のブロックはどれ？"
TASK = "Put all the blocks in the tray"

# Each time runs from the key press to the end of the first frame that has the change.
STOPWATCH = """() => {
  const signs = { message: "[data-step-type=user_message]", monologue: ".turn" };
  window.times = { message: [], monologue: [] };
  addEventListener("keydown", (key) => {
    if (key.key !== "Enter") return;
    for (const [name, selector] of Object.entries(signs)) {
      const before = document.querySelectorAll(selector).length;
      const look = () => document.querySelectorAll(selector).length > before
        ? setTimeout(() => times[name].push(performance.now() - key.timeStamp))
        : requestAnimationFrame(look);
      requestAnimationFrame(look);
    }
  }, { capture: true });
}"""


def first_signs(url: str) -> None:
    with sync_playwright() as playwright, launch(playwright) as browser:
        tab = Tab(browser.new_page(), url)
        tab.page.locator("#readiness").wait_for(state="hidden")
        body = tab.chat.locator("body")
        body.evaluate(STOPWATCH)
        for number in range(1, REQUESTS + 1):
            tab.input.fill(QUESTION)
            time.sleep(1)
            tab.page.keyboard.press("Enter")
            tab.reply(number)
        for name, times in body.evaluate("() => window.times").items():
            print(f"Enter to {name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def pose_rate(url: str) -> None:
    with Visitor(url) as watcher, Visitor(url) as talker:
        is_over, model_seconds = threading.Event(), []

        def keep_the_model_busy() -> None:
            while not is_over.is_set():
                talker.say(QUESTION)
                model_seconds.append(talker.next("finished")["result"]["seconds"]["model"])

        talking, began = threading.Thread(target=keep_the_model_busy), time.monotonic()
        talking.start()
        watcher.say(TASK)
        watcher.next("acting")
        arrivals = [time.monotonic() for message in watcher.hear("finished") if message["type"] == "frame"]
        is_over.set()
        talking.join()
    gaps = [later - earlier for earlier, later in pairwise(arrivals)]
    busy = sum(model_seconds) / (time.monotonic() - began)
    print(f"Poses: {len(gaps) / sum(gaps):.1f} a second over {sum(gaps):.0f} s, with the model busy {busy:.0%} of it")
    print(f"Gap between poses: 99th percentile {1000 * statistics.quantiles(gaps, n=100)[-1]:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        first_signs(server.url)
        pose_rate(server.url)
