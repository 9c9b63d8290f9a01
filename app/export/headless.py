"""A headless browser in which the page's own scripts draw figures, with no server and no network."""

import asyncio
import contextlib
import json
import math
import os
import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from trajlift_core import InputError

from ..drawing.scene import Scene
from ..pages.page import Page
from .output import CSS_DPI

_BROWSER_COMMANDS = ("chromium", "chromium-browser", "google-chrome")
_CHANNELS = ("chrome", "msedge")  # Playwright knows where each system installs these
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Without hinting, text has the same width at every scale, so labels stay where Bokeh has measured them.
_UNHINTED = "--font-render-hinting=none"
_POLICY_LOCK = threading.Lock()


def find_chromium(playwright: Any, *, whole: bool = False) -> str | None:
    """The path of a Chromium that the user has named, that is on the PATH or that Playwright installed.

    The headless shell starts in half the time, so it is preferred unless a ``whole`` browser is wanted.
    """
    candidates = [
        os.environ.get("TRAJLIFT_CHROMIUM"),
        None if whole else shutil.which("chromium-headless-shell"),
        *map(shutil.which, _BROWSER_COMMANDS),
        playwright.chromium.executable_path,
    ]
    return next((path for path in candidates if path and os.path.isfile(path)), None)


@contextlib.contextmanager
def _loops_that_start_processes() -> Iterator[None]:
    """Let new event loops start subprocesses, as Playwright's loop must.

    On Windows, ipykernel may have chosen selector loops, which cannot. Playwright takes no loop from its
    caller, so the policy is changed for the moment. Loops that already exist are not affected.
    """
    selector = getattr(asyncio, "WindowsSelectorEventLoopPolicy", None)
    with _POLICY_LOCK, contextlib.ExitStack() as restore:
        if selector and isinstance(policy := asyncio.get_event_loop_policy(), selector):
            restore.callback(asyncio.set_event_loop_policy, policy)
            asyncio.set_event_loop_policy(asyncio.WindowsProactorEventLoopPolicy())  # type: ignore[attr-defined]
        yield


@contextlib.contextmanager
def open_renderer() -> Iterator["HeadlessRenderer"]:
    from playwright.sync_api import sync_playwright

    with contextlib.ExitStack() as stack:
        with _loops_that_start_processes():
            playwright = stack.enter_context(sync_playwright())
        browser = stack.enter_context(contextlib.closing(_launch(playwright)))
        yield HeadlessRenderer(browser)


def _launch(playwright: Any) -> Any:
    from playwright.sync_api import Error

    # On Ctrl-C Playwright would kill the browser, which then leaves a temporary folder behind.
    launch = partial(playwright.chromium.launch, args=[*QUIET, _UNHINTED], handle_sigint=False)
    if path := find_chromium(playwright):
        try:
            return launch(executable_path=path)
        except Error as error:
            why = error.message.splitlines()[0]
            raise InputError("The browser {path} did not start: {why}", path=path, why=why) from None
    for channel in _CHANNELS:
        with contextlib.suppress(Error):
            return launch(channel=channel)
    raise InputError(
        "Pictures and films need Chrome, Edge or Chromium. Install one, run "
        "`playwright install chromium`, or set TRAJLIFT_CHROMIUM to its path."
    )


class HeadlessRenderer:
    """Draws pictures in a headless browser, one at a time."""

    def __init__(self, browser: Any) -> None:
        self._browser = browser
        self._page: Any = None
        self._looks: tuple[str, str] | None = None  # the language and the theme of that page
        self._printer: Any = None

    def lay_out(
        self, scene: Scene, contents: Sequence[Mapping[str, Any]], request: Mapping[str, Any]
    ) -> tuple[float, float]:
        """Lay out a new picture, and give the width and height at which its figures fit."""
        self._open_for(scene)
        size = self.call("layOut", contents, request)
        return size["width"], size["height"]

    def font(self, scene: Scene) -> str:
        """The font families of a picture, as CSS."""
        self._open_for(scene)
        return self.call("font")

    def _open_for(self, scene: Scene) -> None:
        if (looks := (scene["lang"], scene["theme"])) != self._looks:
            self._page, self._looks = self._browser.new_page(offline=True), looks
            empty = Page(scene.replace(figure=(), page="explainer"), [], {})
            self._page.set_content(empty.document("headless", {}, body=""))

    def call(self, name: str, *arguments: Any) -> Any:
        """Call a function of assets/js/entries/headless.js."""
        assert self._page
        # Playwright passes one string much faster than it passes many nested values.
        return self._page.evaluate(f"(given) => renderer.{name}(...JSON.parse(given))", json.dumps(arguments))

    def print_to_pdf(self, svg: str, width: float, height: float) -> bytes:
        """A PDF with the picture in the top left corner of a page a little larger than these inches."""
        # A font with no bold face stays regular, because an imitation of bold would be a Type 3 font.
        style = "svg { position: fixed; inset: 0; font-synthesis: none }"
        across, down = ((math.ceil(CSS_DPI * inches) + 2) / CSS_DPI for inches in (width, height))
        return self.print_html(f"<style>{style}</style>{svg}", across, down)

    def print_html(self, html: str, width: float, height: float) -> bytes:
        """A PDF whose pages have these inches."""
        self._printer = self._printer or self._browser.new_page(offline=True)
        self._printer.set_content(html)
        self._printer.evaluate("Promise.all([...document.fonts].map((face) => face.load()))")
        return self._printer.pdf(width=f"{width}in", height=f"{height}in", print_background=True)
