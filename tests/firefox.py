"""Drives a stock Firefox over WebDriver BiDi. Playwright needs a build of its own."""

import contextlib
import itertools
import json
import os
import shutil
import time

import websocket

from tests.driver import running

NO_FIREFOX = "No Firefox found. Install one (apt install firefox-esr)."


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextlib.contextmanager
def firefox(folder):
    """Its profile and its downloads are in the folder, and it looks up no host names."""
    settings = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
    }
    (profile := folder / "profile").mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [
        find_firefox(),
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        "--remote-debugging-port={port}",
    ]
    with running(command, "/session", env={"HOME": str(folder)}) as process:
        while "BiDi listening" not in process.log():
            assert process.poll() is None, process.log()
            time.sleep(0.1)
        url = process.url.replace("http://localhost", "ws://127.0.0.1")
        line = websocket.create_connection(url, 90, suppress_origin=True, http_no_proxy=["127.0.0.1"])
        with contextlib.closing(line):
            yield Tab(line)


class Tab:
    def __init__(self, line):
        self._line, self._ids, self.errors = line, itertools.count(1), []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self._tab = {"context": self.ask("browsingContext.create", type="tab")["context"]}
        self.ask("browsingContext.setViewport", **self._tab, viewport={"width": 1280, "height": 800})

    def ask(self, method, **params):
        self._line.send(json.dumps({"id": (id := next(self._ids)), "method": method, "params": params}))
        while (message := json.loads(self._line.recv())).get("id") != id:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        found = self.ask("script.evaluate", expression=script, target=self._tab, awaitPromise=True)
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def wait_for(self, condition):
        """For an expression, or a function, to be true."""
        end = time.monotonic() + int(os.environ.get("TRAJLIFT_PATIENCE", 90))
        while not (condition() if callable(condition) else self.evaluate(condition)):
            assert time.monotonic() < end, (condition, self.errors)
            time.sleep(0.1)

    def open(self, url):
        self.ask("browsingContext.navigate", **self._tab, url=url, wait="complete")

    def back(self):
        self.ask("browsingContext.traverseHistory", **self._tab, delta=-1)

    def press(self, selector, across=0, inside=None):
        """Click an element with the mouse, or drag it some pixels across. ``inside`` names its plot."""
        root = (
            f"[...Bokeh.index].find((view) => view.model.name === {inside!r}).shadow_el"
            if inside
            else "document"
        )
        element = f"{root}.querySelector({selector!r})"
        self.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
        box = self.evaluate(f"{element}.getBoundingClientRect()")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        moves = [{"type": "pointerMove", "x": x + across * k // 4, "y": y} for k in range(5)]
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        actions = [moves[0], down, *moves[1:], up]
        self.ask(
            "input.performActions",
            **self._tab,
            actions=[{"type": "pointer", "id": "mouse", "actions": actions}],
        )
