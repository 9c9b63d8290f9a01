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
    """A Bokeh session, reduced to its request and reply."""

    async def open(self, url):
        page = (await AsyncHTTPClient(max_clients=200).fetch(url, request_timeout=60)).body.decode()
        token = re.search(r'"token":"([^"]+)"', page)[1]
        host, path = urlsplit(url)[1:3]
        address = HTTPRequest(f"ws://{host}{path}/ws", headers={"Origin": f"http://{host}"})
        self.socket = await websocket_connect(address, subprotocols=["bokeh", token], max_message_size=10**8)
        self.count, self.versions = 0, {}
        self.socket.protocol.set_nodelay(True)  # as browsers do
        await self.read("ACK")
        await self.write("PULL-DOC-REQ", {})
        self.request = (await self.read("PULL-DOC-REPLY"))["doc"]["roots"][0]["id"]
        return self

    async def write(self, kind, content):
        self.count += 1
        for part in ({"msgid": str(self.count), "msgtype": kind}, {}, content):
            await self.socket.write_message(json.dumps(part))

    async def read(self, kind):
        while True:
            header, _, content = [
                json.loads(await asyncio.wait_for(self.socket.read_message(), 30)) for _ in range(3)
            ]
            assert header["msgtype"] != "ERROR", content
            if header["msgtype"] == kind:
                return content

    async def send(self, text):
        change = {"kind": "ModelChanged", "model": {"id": self.request}, "attr": "text", "new": text}
        await self.write("PATCH-DOC", {"events": [change]})
        return json.loads((await self.read("PATCH-DOC"))["events"][0]["new"])

    async def ask(self, **request):
        reply = await self.send(json.dumps(with_versions(request, self.versions) | {"id": self.count}))
        keep_versions(reply, self.versions)
        assert not reply["notes"], reply["notes"]
        return reply
