"""Starts the app and Chromium on this machine, and drives the page as a reader would."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import Error as PlaywrightError
from trajlift_app.export.headless import QUIET
from trajlift_app.export.headless import find_chromium as find_chromium
from trajlift_app.state.figure_names import read_figure

from tests.public_data import ROOT

NO_CHROMIUM = (
    "No Chromium found. Install one (apt install chromium, or .venv/bin/playwright install chromium), "
    "or set TRAJLIFT_CHROMIUM to the path of Chromium or Chrome."
)
PATIENCE = int(os.environ.get("TRAJLIFT_PATIENCE", 90))  # seconds
# One call into the browser costs as much as a move of a slider, so this scrolls and waits in one.
SETTLE = """async ({ states, lookAt, seconds }) => {
  const nextFrame = () => new Promise((done) => requestAnimationFrame(done) && setTimeout(done, 1000));
  const plots = lookAt && document.querySelector(`#figure-${lookAt} .plots`);
  if (lookAt && !plots) return "absent";
  plots?.scrollIntoView({ block: "center" });
  let calmFrames = 0;
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
    await nextFrame();
    const isUnseen = plots?.isConnected && plots.closest("figure.away");
    const isMoving = isUnseen || document.querySelector("[data-fitting]");
    calmFrames = states.includes(document.body?.dataset.state) && !isMoving ? calmFrames + 1 : 0;
    if (calmFrames === 4) return "settled";
  }
  throw new Error(`The page did not settle: it is ${document.body?.dataset.state}.`);
}"""
# No name but localhost resolves. Blocking requests from Playwright would also turn off the browser's cache.
BROWSER_OPTIONS = [*QUIET, "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"]
BRING_INTO_REACH = """([element]) => {
  element?.closest(".untaught")?.querySelector("input, select, button").focus();
  const fold = element?.matches(".fold > summary") ? null : element?.closest(".fold, #more-downloads");
  fold?.setAttribute("open", "");
  return Boolean(element);
}"""
SOURCES = """(number) => {
  const plot = Bokeh.documents.map((doc) => doc.get_model_by_name(`figure-${number}`)).find(Boolean);
  const renderers = plot.document.roots().flatMap((root) => root.renderers);
  const sources = renderers.map((renderer) => renderer.data_source).filter((s) => s.name || s.tags.length);
  const columns = (s) => Object.fromEntries(s.columns().map((key) => [key, [...s.get_column(key)]]));
  return Object.fromEntries(sources.map((s, at) => [s.name ?? `data:${at}`, columns(s)]));
}"""
# A page draws its far figures once its reader is idle. That takes seconds, so most tests' readers never are.
KEEP_READING = """window.isReading = true;
setInterval(() => window.isReading && dispatchEvent(new Event("input")), 200);"""
# Starts a server that draws each figure when it is first asked for, and not all of them before it listens.
NO_WARM_UP = "import gc, trajlift_app.server.session as s; s.warm_up = lambda state: gc.freeze(); "


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, path="/app", cwd=ROOT, env=None, port=None):
    """Run a server whose command has "{port}" in it. The process has its ``url`` and its ``log()``."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder, open(log := Path(folder) / "log", "wb") as output:
        words = [str(word).replace("{port}", str(port)) for word in command]
        process = subprocess.Popen(words, cwd=cwd, stdout=output, stderr=output, env=env and os.environ | env)
        process.url, process.log = f"http://localhost:{port}{path}", log.read_text
        try:
            for _ in range(6000):
                with contextlib.suppress(OSError), socket.create_connection(("localhost", port), 1):
                    break
                assert process.poll() is None, process.log()
                time.sleep(0.02)
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def panel_serve(app="app", *options, env=None, port=None, warms_up=False):
    """The bare command, on loopback only."""
    launch = ["-m", "panel"]
    if app == "app" and not warms_up:
        launch = ["-c", NO_WARM_UP + "from panel.command import main; main()"]
    command = [sys.executable, *launch, "serve", app, "--port", "{port}", "--address", "localhost", *options]
    return running(command, f"/{Path(app).stem}", env=env, port=port)


def evaluate_as_json(frame, function, argument):
    """As ``frame.evaluate``, but many times faster for a large result, because it comes as one string."""
    script = f"""(argument) => JSON.stringify(({function})(argument),
      (key, value) => typeof value === "number" && !Number.isFinite(value) ? `\\0${{value}}` : value)"""
    return json.loads(re.sub(r'"\\u0000(NaN|-?Infinity)"', r"\1", frame.evaluate(script, argument)))


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=120) as response:
        return response.read().decode()


class Reader:
    """A page, or a frame in one. It keeps the console's complaints, and its requests to other hosts."""

    def __init__(self, page):
        self.page = self.frame = page
        self.problems, self.requests = [], []
        page.on("console", lambda line: line.type in ("error", "warning") and self.problems.append(line.text))
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("request", lambda request: self._note_request(request.url))

    def _note_request(self, url):
        self.requests.append(url)
        if url.startswith("http") and urlsplit(url).hostname != "localhost":
            self.problems.append(f"asked for {url}")

    def forgive_lost_connections(self):
        """The browser and Bokeh both log a connection that fails, which is no fault of the page."""
        logged = (
            "ERR_CONNECTION",
            "ERR_EMPTY_RESPONSE",
            "Lost websocket connection",
            "WebSocket connection to",
            "WebSocket is already in CLOSING",
        )
        self.problems[:] = [
            problem for problem in self.problems if not any(text in problem for text in logged)
        ]

    def open(self, url):
        self.page.goto(url)
        return self.settle()

    def settle(self, everything=False):
        """Wait until the figures on screen, or all of them, are current."""
        if everything:  # under the opening replay, the rest waits for a scroll
            self.frame.evaluate("window.isReading = false; scrollY || scrollTo(0, 1)")
        self._settle(["idle"] if everything else ["idle", "quiet"])
        return self

    def _settle(self, states, look_at=None):
        request = {"states": states, "lookAt": look_at, "seconds": PATIENCE}
        try:
            return self.frame.evaluate(SETTLE, request)
        except PlaywrightError as error:
            if "context was destroyed" not in error.message:
                raise
        return self._settle(states, look_at)  # the page has gone to another address meanwhile

    def reach(self, selector):
        """Turn to the page that has an element, if this one lacks it. A control that has yet to join the bar
        is given the focus, which brings it in, and one that is folded away on "Your data" is unfolded."""
        found = self.frame.locator(selector)
        for name in ("data", "explainer"):
            if found.evaluate_all(BRING_INTO_REACH):
                return found
            if self.frame.locator(f"#to-{name}").count():
                self.frame.locator(f"#to-{name}").evaluate("(button) => button.click()")
                self.settle()
        found.evaluate_all(BRING_INTO_REACH)
        return found

    def type(self, control, value):
        box = self.reach(f"#{control}-box")
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def slide(self, control, near):
        """Move a slider to the stop nearest a value, and give that stop."""
        slider = self.reach(f"#{control}")
        stops = np.array(slider.get_attribute("data-stops").split(), float)
        slider.fill(str(at := int(abs(stops - near).argmin())))
        self.settle()
        return stops[at]

    def click(self, selector):
        self.reach(selector).click()
        return self.settle()

    def choose(self, control, value):
        self.reach(f"#{control}").select_option(value)
        return self.settle()

    def upload(self, control, file):
        """Upload a path, a (name, bytes) pair or a list of either, and wait for the page to show it."""
        files = [
            {"name": one[0], "mimeType": "application/octet-stream", "buffer": one[1]}
            if isinstance(one, tuple)
            else one
            for one in (file if isinstance(file, list) else [file])
        ]
        field = self.reach(f"#{control}-file").element_handle()
        field.set_input_files(files)
        self.frame.wait_for_function("(field) => !field.isConnected", arg=field)
        return self.settle()

    def drop(self, slot, file):
        """Give a file to the drop zone, and if the page asks what it is, answer with the slot."""
        answer = self.upload("study", file).frame.locator(f"#unclear-1-{slot}")
        return self.click(f"#unclear-1-{slot}") if answer.count() else self

    def text(self, selector):
        return self.reach(selector).inner_text()

    def look_at(self, figure):
        """Scroll to a figure. Here and below, it is given by its name or its number."""
        number = read_figure(figure)
        if self._settle(["idle", "quiet"], number) == "absent":
            self.reach(f"#figure-{number}").wait_for(state="attached")
            self._settle(["idle", "quiet"], number)
        return self

    def figure(self, figure):
        """The columns that a figure's glyphs are drawn from, once it is in view."""
        sources = evaluate_as_json(self.look_at(figure).frame, SOURCES, read_figure(figure))
        return {
            name: {key: np.array(column) for key, column in data.items()} for name, data in sources.items()
        }

    def caption(self, figure):
        """With its caveat, if it has one."""
        number = read_figure(figure)
        texts = self.look_at(number).frame.locator(f"#figure-{number} figcaption, #bend-{number}")
        return " ".join(texts.all_text_contents())

    def place(self, figure, x, y, plot=""):
        """Where a point of a plot is in the window."""
        script = """([name, x, y]) => {
          const view = [...Bokeh.index].find((view) => view.model.name === name);
          const box = view.el.getBoundingClientRect();
          return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)];
        }"""
        number = read_figure(figure)
        return self.look_at(number).frame.evaluate(script, [f"figure-{number}{plot}", float(x), float(y)])

    def drag(self, start, end, steps=6):
        """With the mouse, between two points of the window."""
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=steps)
        mouse.up()
        return self.settle()

    def touch_drag(self, start, end, steps=6):
        session = self.page.context.new_cdp_session(self.page)
        points = [{"x": x, "y": y} for x, y in np.linspace(start, end, steps + 1).tolist()]
        for kind, touches in (
            ("Start", points[:1]),
            *(("Move", [point]) for point in points[1:]),
            ("End", []),
        ):
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        return self.settle()

    def download(self, selector):
        with self.page.expect_download(timeout=120_000) as caught:
            self.reach(selector).click()
        return Path(caught.value.path()).read_bytes()

    def from_menu(self, figure, item):
        number = read_figure(figure)
        self.look_at(number).click(f"#figure-{number} .menu summary")
        return self.download(f"#figure-{number} [data-menu={item}]")

    def query(self):
        """The page writes its address 150 ms after a reply. Timers keep their order, so this one follows."""
        script = "new Promise((done) => setTimeout(() => done(location.search.slice(1)), 150))"
        return self.settle().page.evaluate(script)
