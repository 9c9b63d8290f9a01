import contextlib
import functools

import pytest
from playwright.sync_api import sync_playwright
from trajlift_app.state.offline_values import GridDetail

from tests.driver import (
    BROWSER_OPTIONS,
    KEEP_READING,
    NO_CHROMIUM,
    PATIENCE,
    Reader,
    find_chromium,
    panel_serve,
)
from tests.public_data import ROOT


@pytest.fixture(scope="package")
def playwright_driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright_driver):
    if not (path := find_chromium(playwright_driver)):
        pytest.skip(NO_CHROMIUM)
    return playwright_driver.chromium.launch(executable_path=path, args=BROWSER_OPTIONS)


@pytest.fixture(scope="session")
def shared_server():
    """Gives the server of some data, by the options that name them. Each starts once, when first wanted."""
    with contextlib.ExitStack() as servers:
        started = []

        @functools.cache
        def serve(*options):
            arguments = ("--args", *options) if options else ()
            started.append(servers.enter_context(panel_serve("app", *arguments, warms_up=not options)))
            return started[-1]

        yield lambda *options: serve(*map(str, options))
        for log in (process.log() for process in started):
            assert "Traceback" not in log, log[log.find("Traceback") :][:3000]


@pytest.fixture
def server(browser, shared_server):
    return shared_server()


@pytest.fixture
def coarse_exports(monkeypatch):
    """Offline files have the fewest frames, for tests that look only at the settings of the export."""
    monkeypatch.setattr("trajlift_app.export.offline.DETAILS", [GridDetail(3)])


@pytest.fixture
def reader(browser):
    """Makes readers. None of them may see a console error or a request that leaves this machine."""
    made = []

    def make(width=1280, height=800, *, idles=False, **options):
        options.setdefault("reduced_motion", "reduce")  # or the replay takes a core for the whole test
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(1000 * PATIENCE)
        if not idles:
            context.add_init_script(KEEP_READING)
        made.append(Reader(context.new_page()))
        return made[-1]

    yield make
    problems = [problem for one in made for problem in one.problems]
    for one in made:
        one.page.context.close()
    assert problems == []


@pytest.fixture
def visit(server, reader):
    return lambda query="", **options: reader(**options).open(f"{server.url}?{query}")


@pytest.fixture(scope="package")
def node_modules():
    if not (ROOT / "node_modules/reveal.js").is_dir():
        pytest.skip("axe-core and reveal.js are absent: install npm, and run make test again")
    return ROOT / "node_modules"
