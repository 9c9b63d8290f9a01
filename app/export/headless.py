"""A headless browser in which the page's own scripts draw figures, with no server and no network."""

import asyncio
import base64
import contextlib
import io
import os
import shutil
import threading
from collections.abc import Iterator, Sequence
from typing import Any

from trajlift_core import InputError

from ..article import encoding
from ..article.page import Page
from ..drawing.provenance import provenance_text
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, merged
from ..drawing.updates import Updates
from .output import Output

# A figure is laid out as wide as on the page, in CSS pixels, and then scaled.
_WIDTHS = {"wide": 960, "text": 680, "half": 560, "square": 520}
_MARGIN = 12  # on each side
_BROWSER_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "chrome",
)
_BROWSER_PATHS = (
    *(
        f"/Applications/{name}.app/Contents/MacOS/{name}"
        for name in ("Google Chrome", "Microsoft Edge", "Chromium")
    ),
    *(
        f"%{folder}%/{program}"
        for program in ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
        for folder in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
    ),
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_POLICY_LOCK = threading.Lock()


def find_chromium(playwright: Any, *, whole: bool = False) -> str | None:
    """The path of an installed Chromium, Chrome or Edge, or None.

    The headless shell starts in half the time, so it is preferred unless a ``whole`` browser is wanted.
    """
    candidates = [
        os.environ.get("TRAJLIFT_CHROMIUM"),
        None if whole else shutil.which("chromium-headless-shell"),
        *map(shutil.which, _BROWSER_COMMANDS),
        *map(os.path.expandvars, _BROWSER_PATHS),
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
    from playwright.sync_api import Error, sync_playwright

    with contextlib.ExitStack() as stack:
        with _loops_that_start_processes():
            playwright = stack.enter_context(sync_playwright())
        path = find_chromium(playwright)
        if not path:
            raise InputError(
                "Pictures and films need Chrome, Edge or Chromium. Install one, run "
                "`playwright install chromium`, or set TRAJLIFT_CHROMIUM to its path."
            )
        try:
            browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        except Error as error:
            why = error.message.splitlines()[0]
            raise InputError("The browser {path} did not start: {why}", path=path, why=why) from None
        yield HeadlessRenderer(browser)


def drawn_width(figure: FigureSpec) -> int:
    """The width at which the figure is laid out, with its margins, in CSS pixels."""
    return _WIDTHS[figure.width] + 2 * _MARGIN


class HeadlessRenderer:
    """Draws figures as pictures in a headless browser. One renderer serves one language and theme."""

    def __init__(self, browser: Any) -> None:
        self._browser = browser
        self._page: Any = None
        self._pages_by_scale: dict[float, Any] = {}

    def mount(self, figure: FigureSpec, scene: Scene, frames: Sequence[Frame], scale: float = 1) -> None:
        """Draw a figure on a browser page that has ``scale`` device pixels per CSS pixel."""
        page = Page(scene.replace(figure=(figure.number,)), [figure], {}, width=_WIDTHS[figure.width])
        if scale not in self._pages_by_scale:
            self._pages_by_scale[scale] = self._browser.new_page(device_scale_factor=scale, offline=True)
            empty = Page(scene.replace(figure=()), [], {})
            self._pages_by_scale[scale].set_content(empty.document("headless", {"margin": _MARGIN}, body=""))
        self._page = self._pages_by_scale[scale]
        self.call("mount", page.render("picture.html"), encoding.drawing(figure, scene), self.encoded(frames))

    def call(self, name: str, *arguments: Any) -> Any:
        """Call a function of assets/js/entries/headless.js."""
        assert self._page
        return self._page.evaluate(f"(given) => renderer.{name}(...given)", list(arguments))

    @staticmethod
    def encoded(frames: Sequence[Frame]) -> list[dict[str, Any]]:
        return [encoding.encode(frame) for frame in frames]

    def still(self, figure: FigureSpec, scene: Scene, output: Output) -> bytes:
        """The figure as the bytes of a PNG, SVG or PDF file."""
        frames = Updates(figure).due(scene)
        pixels, dpi = output.size(drawn_width(figure))
        self.mount(figure, scene, frames)
        note = provenance_text(figure, scene, merged(frames))
        if output.format == "png":
            return _with_dpi(base64.b64decode(self.call("png", note, pixels)), dpi)
        if output.format == "svg":
            size = (round(25.4 * pixels / dpi, 3), "mm") if output.inches or output.dpi else (pixels, "")
            return self.call("svg", note, *size).encode()
        return self._print_to_pdf(self.call("svg", note, 96 * pixels / dpi, ""))

    def _print_to_pdf(self, svg: str) -> bytes:
        with self._browser.new_page(offline=True) as page:
            page.set_content(f"<style>svg {{ position: fixed; inset: 0 }}</style>{svg}")
            box = page.locator("svg").first.bounding_box()
            return page.pdf(width=f"{box['width']}px", height=f"{box['height']}px", print_background=True)


def _with_dpi(png: bytes, dpi: float) -> bytes:
    """The same picture with its dpi recorded, which tells other programs its printed size."""
    from PIL import Image

    stream = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(stream, "PNG", dpi=(dpi, dpi))
    return stream.getvalue()
