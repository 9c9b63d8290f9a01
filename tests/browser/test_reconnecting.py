"""Every page comes back after a lost connection, whatever was or was not done on it before."""

from urllib.parse import urlsplit

import pytest

import trajlift_core as tl
from tests.browser.reference import close
from tests.driver import panel_serve
from tests.oracle import Dense

pytestmark = pytest.mark.browser
TREE = tl.hkllt().to_tree()


@pytest.mark.newest
def test_pages_on_which_nobody_has_clicked_come_back_after_a_restart(reader):
    with panel_serve() as server:
        slide, article, slid = (
            reader().open(f"{server.url}?{query}") for query in ("figure=4", "", "figure=4")
        )
        rho = slid.slide("bar-rho", 30)
    for page in (slide, article, slid):
        page.page.wait_for_selector("#lost")
    with panel_serve(port=urlsplit(server.url).port) as again:
        for page, expected_rho in ((slide, 10), (article, 10), (slid, rho)):
            page.page.wait_for_selector("#lost", state="hidden")
            cosines = page.settle().type("bar-tau", 2).figure("cosines")["cells"]["cosine"]
            close(cosines, Dense(TREE, expected_rho).cosines(2).ravel())
            page.page.close()
            page.forgive_lost_connections()
        assert "Traceback" not in again.log()


def test_a_first_connection_that_times_out_is_tried_again(reader, server):
    page, sockets = reader(), []

    def ignore_the_first(socket):
        sockets.append(socket)
        if len(sockets) > 1:
            socket.connect_to_server()

    page.page.clock.install()
    page.page.route_web_socket("**/ws*", ignore_the_first)
    page.page.goto(f"{server.url}?figure=4&tau=2")
    page.page.wait_for_selector("#figure-4 .drawn")
    page.page.clock.fast_forward(31_000)
    close(page.type("bar-rho", 20).figure("cosines")["cells"]["cosine"], Dense(TREE, 20).cosines(2).ravel())
    assert len(sockets) == 2 and page.page.is_hidden("#lost")
    page.forgive_lost_connections()
