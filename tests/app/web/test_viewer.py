"""The trace viewer and the exported file, in Chromium."""

import pytest
from playwright.sync_api import expect
from served import Visitor

from armchat.agent.traces.store import Store
from armchat.app.web.export import html

REQUEST = "red to the bowl </script><img src=x onerror=alert(1)>"
PATH = ["plan", "generate_code", "validate", "ask", "ask", "validate", "execute", "observe", "report"]


@pytest.fixture(scope="module")
def trace(server, endpoint):
    endpoint.script[:] = ['put("red block", inside("bowl"))']
    with Visitor(server.url) as visitor:
        visitor.command("pace", pace=100)
        for message in (REQUEST, "blue_bowl"):
            visitor.say(message)
            result = visitor.next("finished")["result"]
    return result["trace"]


def red_block(page, module):
    script = "async (module) => (await import(module)).view.objects.get('red_block').node.position.toArray()"
    return page.evaluate(script, module)[:2]


def test_the_graph_the_story_the_detail_and_the_table_keep_in_step(window, server, endpoint, trace):
    calls, page = len(endpoint.requests), window.new_page()
    page.goto(f"{server.url}/replay/{trace}")
    expect(page.locator(".node")).to_have_count(len(set(PATH)))
    for node in PATH[1:]:
        page.keyboard.press("ArrowRight")
        expect(page.locator(".node.active")).to_have_text(node)
        expect(page.locator(".visit")).to_contain_text(node)
    expect(page.locator(".reply").last).to_contain_text("The red block is in the blue bowl.")
    assert red_block(page, "/static/replay/main.js") == pytest.approx([0.68, 0.13], abs=0.07)

    page.get_by_role("button", name="generate_code").click()
    page.get_by_text("Prompt ·").click()
    expect(page.locator("#detail dd:visible", has_text=REQUEST)).to_have_count(1)
    expect(page.locator(".reply")).to_have_count(0)
    assert red_block(page, "/static/replay/main.js") == pytest.approx([0.40, 0.10], abs=0.001)

    page.get_by_label("Timeline").press("End")
    expect(page.locator(".node.active")).to_have_text("report")
    assert len(endpoint.requests) == calls


@pytest.mark.parametrize(
    ("node", "field", "value", "reply"),
    [
        ("ask", "answer", "green_bowl", "in the green bowl"),
        ("validate", "program", 'put("red block", inside("tray"))', "in the tray"),
    ],
)
def test_a_fork_goes_another_way_and_leaves_the_original(window, server, trace, node, field, value, reply):
    with Store(server.home) as store:
        original, page = store.trace(trace), window.new_page()
        page.goto(f"{server.url}/replay/{trace}")
        page.get_by_role("button", name=node, exact=True).click()
        page.get_by_text("Fork from here").click()
        page.locator(f"#fork [name={field}]").fill(value)
        page.get_by_role("button", name="Run").click()
        page.wait_for_url(lambda url: trace not in url)
        page.get_by_role("button", name="report").click()
        expect(page.locator(".reply").last).to_contain_text(reply)
        assert store.trace(trace) == original


def test_the_export_is_one_small_file_that_plays_offline(window, server, trace, tmp_path):
    with Store(server.home) as store:
        size = (file := tmp_path / "trace.html").write_bytes(html(store.trace(trace)).encode())
    assert size < 2_000_000
    window.set_offline(True)
    page, problems = window.new_page(), []
    page.on("console", lambda note: note.type == "error" and problems.append(note.text))
    page.on("pageerror", problems.append)
    page.goto(file.as_uri())
    page.get_by_label("Playback speed").select_option("4")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".reply[data-outcome=done]")).to_be_visible()
    assert red_block(page, "replay/main.js") == pytest.approx([0.68, 0.13], abs=0.07)
    expect(page.locator(".request")).to_have_text(REQUEST)
    expect(page.locator("img, #fork")).to_have_count(0)
    assert problems == []
