"""A network on the page: dropped, clicked, asked about, and taken away in an offline file."""

import networkx as nx
import pytest
from trajlift_app.commands import main

from tests.browser.reference import close
from tests.networks import edge_table, exact_heat, written

pytestmark = pytest.mark.browser
MISERABLES = nx.les_miserables_graph()


def assert_shows_heat(page, word, tau, rho=10, tolerance=1e-10):
    nodes = page.figure("heat")["nodes"]
    expected = exact_heat(MISERABLES, tau, rho, [*nodes["label"]])[[*nodes["label"]].index(word)]
    assert nodes["heat"] == pytest.approx(expected, abs=tolerance)


def test_a_dropped_network_is_drawn_and_a_click_chooses_a_word(visit):
    page = visit("page=data&tau=1").upload("study", ("novel.gexf", written(MISERABLES, nx.write_gexf)))
    assert "named each after its best-connected word" in page.text("#found-groups")
    page.click("#to-explainer").type("bar-tau", 2)
    graph = page.figure("graph")
    assert len(graph["edges"]["weight"]) == 254
    at = [*graph["nodes"]["label"]].index("Myriel")
    page.page.mouse.click(*page.place("graph", graph["nodes"]["x"][at], graph["nodes"]["y"][at]))
    assert_shows_heat(page.settle(), "Myriel", 2)


def test_the_page_asks_whether_values_are_distances(visit):
    page = visit("page=data").upload("study", ("far.csv", b",cat,dog,cow\ncat,0,1,5\ndog,1,0,3\ncow,5,3,0\n"))
    assert "may be distances" in page.text("#graph-waiting")
    page.choose("graph-values", "distances")
    close(sorted({*page.figure("weights")["cells"]["weight"]}), [0, 0.01, 0.1, 1])


def test_an_offline_file_keeps_a_network(reader, tmp_path, coarse_exports):
    (tmp_path / "novel.csv").write_bytes(edge_table(MISERABLES))
    file = tmp_path / "talk.html"
    assert main(["export", f"--graph={tmp_path}/novel.csv", "--figure=heat", f"-o{file}"]) == 0
    page = reader().open(file.as_uri())
    rho, tau = page.slide("bar-rho", 30), page.slide("bar-tau", 3)
    assert_shows_heat(page, "Valjean", tau, rho, tolerance=0.01)
