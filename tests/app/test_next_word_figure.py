"""Figure 27 shows the next-word test for the reader's settings and graph. The data is invented."""

import pytest
from trajlift_app.drawing.scene import Scene
from trajlift_app.figures.recalls.next_word import NEXT_WORD
from trajlift_app.state import State, link

import trajlift_core as tl


def frame_of(state):
    return NEXT_WORD.frame(Scene.of(state))


def dots(source):
    return list(zip(source["gain"], source["low"], source["high"], strict=True))


def intervals(*estimates):
    return [(estimate.value, estimate.low, estimate.high) for estimate in estimates]


def with_a_bridge():
    """The graph of the default list with "desk" among the relatives too, made without the app."""
    tree = {}
    for word, (domain, category) in zip(tl.hkllt().words, tl.hkllt().paths, strict=True):
        tree.setdefault(domain, {}).setdefault(category, []).append(word)
    return tl.WordGraph.overlapping(tl.Hierarchy(tree, also_in={"desk": [("abstract", "relatives")]}))


@pytest.mark.parametrize(
    ("keys", "options"),
    [
        ({"phi": "linear", "r": 5}, {"phi": "linear", "r": 5}),
        ({"search": True, "r": 1}, {"search": True}),
        ({"also": "desk:relatives"}, {"graph": with_a_bridge()}),
    ],
)
def test_the_figure_follows_the_curve_the_search_and_the_graph(keys, options):
    state = State(**keys)
    frame = frame_of(state)
    test = tl.pause_test(State().dataset.recalls, p90=state.p90, most_rho=state.dataset.rho_max, **options)
    assert dots(frame["gains"]) == intervals(test.gain, test.shuffled_gain)
    assert dots(frame["rival"]) == intervals(test.rival_gain)
    assert dots(frame["leads"]) == intervals(test.over_rival, test.over_rival_without)
    assert dots(frame["gains"]) != dots(frame_of(State())["gains"])
    assert "Pauses help heat" in frame["caption"]


def test_the_caption_names_the_winner_and_recommends_only_the_suggested_rho():
    state = State()
    frame = frame_of(state)
    assert frame["leads"]["high"][0] < 0
    assert "The rival wins" in frame["caption"]
    assert frame["best"]["rho"] != [state.dataset.suggestion.rho]
    assert frame["caption"].endswith(f"we suggest ρ = {state.dataset.suggestion.rho:g}.")


def test_after_a_search_the_button_sets_all_that_the_star_stands_for():
    frame = frame_of(State(search=True))
    link.open_strictly(state := State(), frame["apply"])
    assert (state.r, state.phi) != (3, "log")
    settings = {key: getattr(state, key) for key in ("rho", "tau", "r", "phi", "p90")}
    score = tl.next_word_score(state.dataset.recalls, **settings)
    assert score == pytest.approx(frame["best"]["next_word"][0], abs=1e-4)  # the link rounds τ


def test_too_few_people_get_no_winner():
    few = tl.Recalls.from_lists(tl.hkllt(), [["desk", "lamp", "aunt"]] * 2, [[1, 9, None]] * 2)
    frame = frame_of(State(recalls=few))
    assert dots(frame["leads"]) == dots(frame["rival"]) == []
    assert "too little data for a verdict" in frame["caption"] and "wins" not in frame["caption"]
