"""Served recalls stay on this machine, and no part of a request chooses what the page loads."""

import asyncio
import http.client
import re
import sys
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from tornado.httputil import HTTPHeaders, HTTPServerRequest, RequestStartLine
from trajlift_app import State
from trajlift_app.server.local_visitors import is_local
from trajlift_app.server.visitor import Visitor

import trajlift_core as tl
from tests.client import Client
from tests.driver import panel_serve, running
from tests.line import Line

RECALLS = "subject,word,onset_s\nInvented7,desk,1\nInvented7,lamp,2\nInvented8,aunt,1\nInvented8,desk,4\n"
NOTE = "shown only on its own machine"


def page_from(server, path="/app?page=data", **headers):
    connection = http.client.HTTPConnection("localhost", urlsplit(server.url).port, timeout=120)
    connection.request("GET", path, headers={name.replace("_", "-"): text for name, text in headers.items()})
    response = connection.getresponse()
    return response.read().decode() if response.status == 200 else response.status


@pytest.fixture
def recalls_file(tmp_path):
    (tmp_path / "recalls.csv").write_text(RECALLS)
    return tmp_path / "recalls.csv"


@pytest.mark.parametrize(
    ("address", "uri", "headers", "local"),
    [
        ("127.0.0.1", "/app", {"Host": "localhost:5006"}, True),
        ("::1", "/app/ws", {"Host": "[::1]:5006", "Origin": "http://[::1]:5006"}, True),
        ("192.0.2.7", "/app", {"Host": "localhost:5006"}, False),
        ("127.0.0.1", "/app", {"Host": "lab.example:5006"}, False),
        ("127.0.0.1", "/app/ws", {"Host": "localhost", "Origin": "https://site.example"}, False),
        ("127.0.0.1", "/app/ws", {"Host": "localhost", "Origin": "null"}, False),
        ("127.0.0.1", "/app", {"Host": "localhost", "X-Forwarded-For": "127.0.0.1"}, False),
        ("127.0.0.1", "/app?bokeh-session-id=known", {"Host": "localhost"}, False),
        ("127.0.0.1", "/app/autoload.js", {"Host": "localhost"}, False),
    ],
)
def test_only_a_direct_request_under_a_loopback_name_is_local(address, uri, headers, local):
    connection = SimpleNamespace(context=SimpleNamespace(remote_ip=address, protocol="http"))
    start_line = RequestStartLine("GET", uri, "HTTP/1.1")
    request = HTTPServerRequest(start_line=start_line, headers=HTTPHeaders(headers), connection=connection)
    assert is_local(request) is local


@pytest.mark.slow
@pytest.mark.parametrize("share", [False, True])
def test_the_bare_command_shows_recalls_to_others_only_if_shared(share, recalls_file):
    options = ["--args", "--recalls", recalls_file, "--onset", "onset_s", *["--share"] * share]
    with panel_serve("app", *options) as server:
        assert "Invented7" in page_from(server) and NOTE not in page_from(server)
        for headers in ({"Host": "lab.example"}, {"X_Forwarded_For": "192.0.2.7"}):
            page = page_from(server, "/app?page=data&list=served", **headers)
            assert ("Invented7" in page, NOTE in page) == (share, not share)
            assert "needs a server" not in page


def test_a_remote_visitor_leaves_a_shared_state_when_it_gets_recalls():
    state = State(page="data", theme="dark")
    remote = Visitor(state, may_see_recalls=False)
    remote.document(bokeh_url="unused")
    state.rho = 30
    assert remote.answer({})["values"]["rho"] == "30"
    state.recalls = tl.read_recalls(("r.csv", RECALLS.encode()), tl.hkllt())
    reply = remote.answer({"set": [["page", "data"]], "want": [18]})
    assert NOTE in reply["notes"][0]["text"] and reply["values"]["theme"] == "dark"
    assert "Invented7" not in str([reply, remote.answer({"set": [["page", "data"], ["list", "upload"]]})])


def test_a_remote_visitor_sees_their_own_upload():
    client = Client()
    client.visitor._may_see_recalls = False
    client.drop("recalls", RECALLS).set(rho=3)
    assert not client.notes and client.visitor.state.recalls.ids[0] == ("Invented7",)


@pytest.mark.slow
def test_no_part_of_a_request_chooses_a_script_and_a_prefix_works():
    async def connect(url):
        return await (await Line().open(url)).ask(set=[["rho", "3"]])

    with panel_serve("app", "--prefix", "/lab/tools") as server:
        elsewhere = f"http://127.0.0.1:{urlsplit(server.url).port}/elsewhere"
        query = f"bokeh-absolute-url={elsewhere}&bokeh-app-path=/elsewhere"
        page = page_from(server, f"/lab/tools/app?{query}", Host="elsewhere.example")
        (script,) = set(re.findall(r'<(?:script|link)[^>]* (?:src|href)="(?!data:)([^"]*)"', page))
        assert script.startswith("./static/js/bokeh.min.js") and not re.search(r"/elsewhere|\.example", page)
        assert "Bokeh" in page_from(server, f"/lab/tools/{script[2:]}")
        assert page_from(server, f"/lab/tools/app/autoload.js?bokeh-autoload-element=1&{query}") == 404
        assert asyncio.run(connect(server.url.replace("/app", "/lab/tools/app")))["values"]["rho"] == "3"


@pytest.mark.slow
def test_the_article_under_a_nested_route_finds_its_script_and_keeps_its_recalls(recalls_file):
    code = (
        "import sys, panel as pn, trajlift_app as ta, trajlift_core as tl;"
        "state = ta.State(recalls=tl.read_recalls(sys.argv[2], tl.hkllt()));"
        "pn.serve({'a/b': lambda: ta.explainer(state)}, port=int(sys.argv[1]), address='localhost', "
        "show=False)"
    )
    with running([sys.executable, "-c", code, "{port}", recalls_file]) as server:
        page = page_from(server, "/a/b?page=data")
        assert '<script src="../static/js/bokeh.min.js' in page and "Invented7" in page
        assert "Invented7" not in page_from(server, "/a/b?page=data", Host="lab.example")
