"""The page's side of the websocket, without a browser."""

import asyncio
import json
import re
from urllib.parse import urlsplit

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect


def with_versions(request, versions):
    """The request, saying what its figures show already, as the page does. A new drawing shows nothing."""
    for number in request.get("mount", ()):
        versions.pop(str(number), None)
    return request | {
        "have": {str(number): versions.get(str(number), {}) for number in request.get("want", ())}
    }


def keep_versions(reply, versions):
    if "page" in reply:
        versions.clear()
    for number, parts in reply.get("versions", {}).items():
        versions.setdefault(number, {}).update(parts)


class Line:
    """A session's socket, on which each request gets one reply."""

    async def open(self, url):
        page = (await AsyncHTTPClient(max_clients=200).fetch(url, request_timeout=120)).body.decode()
        token = re.search(r'"token":"([^"]+)"', page)[1]
        host, path = urlsplit(url)[1:3]
        address = HTTPRequest(f"ws://{host}{path}/ws", headers={"Origin": f"http://{host}"})
        self.socket = await websocket_connect(address, subprotocols=["bokeh", token], max_message_size=10**8)
        self.versions = {}
        self.socket.protocol.set_nodelay(True)  # as browsers do
        await self.greet()
        return self

    async def greet(self):
        await self.read()
        await self.socket.write_message("{}")

    async def read(self):
        return json.loads(await asyncio.wait_for(self.socket.read_message(), 30))

    async def send(self, text):
        await self.socket.write_message(text)
        while "notes" not in (reply := await self.read()):
            pass
        return reply

    async def ask(self, **request):
        reply = await self.send(json.dumps(with_versions(request, self.versions)))
        keep_versions(reply, self.versions)
        assert not reply["notes"], reply["notes"]
        return reply

    async def wait_for_figure(self, number, **request):
        while unready := (reply := await self.ask(want=[number], **request)).get("unready"):
            assert unready[str(number)]["ask_after"], unready
            await asyncio.sleep(unready[str(number)]["ask_after"] / 1e3)
        return reply
