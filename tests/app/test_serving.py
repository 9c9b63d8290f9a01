"""What the server does with host names, the root path, Panel's options and bad requests."""

import asyncio
import http.client
import json
import sys
from unittest import mock
from urllib.parse import urlsplit

import pytest
from trajlift_app.commands import main

from tests.driver import NO_WARM_UP, fetch, panel_serve, running
from tests.line import Line

pytestmark = pytest.mark.slow


def get(server, path, **headers):
    connection = http.client.HTTPConnection("localhost", urlsplit(server.url).port, timeout=120)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def test_on_loopback_only_known_host_names_are_served():
    code = NO_WARM_UP + "from trajlift_app.commands import main; main()"
    options = ["serve", "--port", "{port}", "--allow-websocket-origin", "Teacher.example:80"]
    with running([sys.executable, "-c", code, *options]) as server:
        for host in ("localhost:1", "127.0.0.1", "[::1]:5", "app.localhost", "teacher.example"):
            assert get(server, "/app", Host=host).status == 200
        for host in ("other.example", "localhost.other.example", "127.0.0.1.example:5006"):
            upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Origin": f"http://{host}"}
            for response in (get(server, "/app", Host=host), get(server, "/app/ws", Host=host, **upgrade)):
                assert response.status == 403 and b"--allow-websocket-origin" in response.read()
        assert get(server, "/?figure=4&word=a%26b").getheader("Location") == "./app?figure=4&word=a%26b"


@pytest.mark.parametrize(
    "origin", ["http://a.example:5006", "a.example:port", "a:1:2", ":80", "a.example/app"]
)
def test_a_malformed_origin_is_a_clear_error(origin, capsys):
    assert main(["serve", "--allow-websocket-origin", origin]) == 2
    assert repr(origin) in capsys.readouterr().err


def test_the_bare_command_keeps_visitors_apart_and_answers_anything():
    async def visit(url):
        line = await Line().open(url)
        for text in (
            "{",
            "7",
            '{"set": 7}',
            '{"action": {"x": 1}}',
            '{"action": {"name": "cards.x"}}',
            "[]1",
        ):
            assert (await line.send(text))["failed"]
        line.socket.close()
        reply = await (await Line().open(f"{url}?page=data")).ask(mount=[17], want=[17])
        assert json.loads(reply["drawings"]["17"])["roots"]

    with panel_serve("app", "--reuse-sessions", warms_up=True) as server:
        chosen = '"word": "lamp"'
        assert chosen in fetch(f"{server.url}?word=lamp") and chosen not in fetch(server.url)
        assert "--reuse-sessions is ignored" in server.log()
        assert get(server, "/?figure=4").getheader("Location") == "./app?figure=4"
        asyncio.run(visit(server.url))


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ([], None),
        (
            ["--address", "0.0.0.0", "--share"],
            "this machine over any network can see and download these words and recalls",
        ),
        (["--allow-websocket-origin", "lab.example.org", "--share"], "reach lab.example.org can see"),
        (["--address", "0.0.0.0"], "only on this machine"),
    ],
)
def test_serving_data_beyond_loopback_says_who_can_see_it(options, told, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("panel.io.server.get_server", mock.Mock())  # so that nothing listens
    monkeypatch.setattr("trajlift_app.server.session.warm_up", mock.Mock())
    monkeypatch.setattr("trajlift_app.commands.serve._opening_state", None)
    (file := tmp_path / "recalls.csv").write_text("subject,word\nP1,desk\nP1,lamp\n")
    assert main(["serve", "--recalls", str(file), *options]) == 0
    printed = capsys.readouterr().err
    assert told in printed if told else "Anyone" not in printed
