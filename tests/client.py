"""A visitor without a browser: it sends the page's requests straight to a `Visitor`."""

import base64
import html
import itertools
import json
import re
import time

from trajlift_app import State
from trajlift_app.server.visitor import Visitor

from tests.line import keep_versions, with_versions

_IDS = itertools.count()


class Client:
    def __init__(self, query="", state=None, **options):
        self.visitor = Visitor(state or State(), query, **options)
        self.state, self.loader = self.visitor.state, self.visitor.data.loader
        self.page = self.cards = self.visitor.document(bokeh_url="unused")
        self.files, self.held, self.reply, self.versions = {}, None, {}, {}

    def ask(self, **request):
        self.reply = reply = json.loads(
            json.dumps(self.visitor.answer(with_versions(request, self.versions)))
        )
        keep_versions(reply, self.versions)
        assert not reply.get("failed"), request
        self.page = reply.get("page", self.page)
        self.cards = reply.get("page") or reply.get("html", {}).get("your-files", self.cards)
        if held := reply.get("held"):
            self.held, needed = held, {*held["uploads"], *held["spare"], request.get("action", {}).get("id")}
            self.files = {id: file for id, file in self.files.items() if id in needed}
        return self

    def ready(self, number, **request):
        """Ask for a figure until its slow work is done."""
        while unready := self.ask(want=[number], **request).reply.get("unready"):
            assert unready[str(number)]["ask_after"], unready
            time.sleep(0.02)
        return self

    def set(self, **values):
        return self.ask(set=[[key, str(value)] for key, value in values.items()])

    def act(self, name, **form):
        return self.ask(action={"name": name, **form})

    def send(self, id, name, data):
        """Bytes, or for several files at once, their bytes by name."""
        self.files[id], self._latest_upload = (name, data), id
        parts = [[part, len(own)] for part, own in data.items()] if isinstance(data, dict) else []
        data = b"".join(data.values()) if parts else data
        encoded = base64.b64encode(data).decode()
        self.act("piece", id=id, file=name, size=len(data), start=0, data=encoded, parts=parts)

    def upload(self, action, data, name="file.csv"):
        """Send a file, or some files by name, to an action that takes an upload."""
        self.send(id := str(next(_IDS)), name, data.encode() if isinstance(data, str) else data)
        return self.act(action, upload=id)

    def type(self, card, text):
        return self.set(page="data").upload(f"cards.{card}_text", text)

    def drop(self, slot, data, name=None):
        """Drop a file, and if the page asks what it is, answer with the slot."""
        self.set(page="data").upload("drop_zone.files", data, name or f"{slot}.csv")
        sources = self.loader.sources
        is_asked = sources.unclear and sources.unclear[0].id.startswith(self._latest_upload)
        return self.act("drop_zone.answer", value=f"{sources.unclear[0].id} {slot}") if is_asked else self

    def edit(self, card, at=0, **changes):
        """Send one of a card's forms as it is shown, with some changes."""
        form = re.findall(rf'<form[^>]*data-live="cards.{card}_form".*?</form>', self.cards, re.S)[at]
        fields = {
            name: value
            for kind, name, value, rest in re.findall(
                r'<input type="(\w+)"[^>]*? name="([^"]+)" value="([^"]*)"([^>]*)>', form
            )
            if kind != "checkbox" or "checked" in rest
        }
        for name, options in re.findall(r'<select[^>]* name="([^"]+)">(.*?)</select>', form, re.S):
            fields[name] = "".join(re.findall(r'value="([^"]*)" selected', options))
        return self.act(f"cards.{card}_form", **{k: html.unescape(v) for k, v in fields.items()} | changes)

    def text(self, card):
        """What a card says. That includes the drop zone's messages, and for the recalls the results."""
        ids = "study|recalls|results" if card == "recalls" else card if card == "results" else f"study|{card}"
        sections = re.findall(rf'id="(?:{ids})-card".*?</section>', self.cards, re.S)
        assert sections
        return html.unescape(re.sub(r"<[^>]*>", "", " ".join(sections)))

    @property
    def notes(self):
        return " ".join(note["text"] for note in self.reply["notes"])

    def download(self, name, value=""):
        pieces = [self.act(name, value=value).reply.get("file")]
        while self.visitor.data.downloads.jobs:
            time.sleep(0.005)
            pieces.append(self.ask().reply.get("file"))
        return b"".join(base64.b64decode(piece["data"]) for piece in pieces if piece)

    def reconnected(self):
        """Another session, to which this page has sent all that it holds."""
        new = Client(self.reply["query"])
        for id in self.held["uploads"]:
            new.send(id, *self.files[id])
        new.files = dict(self.files)
        return new.act("restore", held=self.held, query=self.reply["private_query"])
