import pytest
from playwright.sync_api import expect, sync_playwright
from scripted_endpoint import ScriptedEndpoint
from served import PATIENCE, Server, Tab, launch

WINDOW = {"width": 920, "height": 600}  # small, since WebGL may be drawn in software
FAST = 50


@pytest.fixture(scope="session")
def endpoint():
    with ScriptedEndpoint() as endpoint:
        yield endpoint


@pytest.fixture(scope="session")
def server(tmp_path_factory, endpoint):
    """The settings are ones that Chainlit would act on, were it left to itself."""
    foreign = {"DATABASE_URL": "postgresql://127.0.0.1:1/none", "CHAINLIT_CUSTOM_AUTH": "1"}
    with Server(tmp_path_factory.mktemp("web"), endpoint=endpoint, **foreign) as server:
        yield server


@pytest.fixture
def script(endpoint):
    """`script(*replies)` sets what the model says next."""

    def set_to(*replies):
        endpoint.script[:] = replies

    return set_to


@pytest.fixture(scope="module")
def browser():
    """For a module only: Playwright keeps an event loop running on this thread, which other tests would meet."""
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        if (browser := launch(playwright)) is None:
            pytest.skip("There is no Chromium. Put one on PATH, or run `playwright install chromium`.")
        yield browser
        browser.close()


@pytest.fixture
def window(browser):
    with browser.new_context(
        viewport=WINDOW, device_scale_factor=0.5, reduced_motion="reduce", locale="en-US"
    ) as context:
        yield context


@pytest.fixture
def tab(window, server):
    tab = Tab(window.new_page(), server.url)
    tab.set_pace(FAST)
    yield tab
    assert tab.problems == []
