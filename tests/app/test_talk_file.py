"""The talk file: reading it, writing it, and playing it on a state."""

import random
import re
from dataclasses import replace

import pytest
from trajlift_app import State
from trajlift_app.state import link, talks
from trajlift_app.state.talk_file import Step, Talk, read_talk, write_talk

from tests.public_data import ROOT

FIXTURE = (ROOT / "tests/files/talk-v1.md").read_text(encoding="utf-8")
# The figure and the settings that each documented link to the tour opens.
TOUR = {
    1: (1, {}), 2: (2, {"rho": 1}), 3: (3, {"tau": 0}), 4: (3, {}), 5: (4, {"tau": "macro"}),
    6: (5, {"rho": 30}), 7: (6, {}), 8: (8, {}), 9: (9, {"latency": 15}), 10: (12, {"latency": 12}),
    11: (14, {}), 12: (25, {"tau": "micro"}), 13: (26, {"rho": 30}), 14: (1, {"moved": "desk:relatives"}),
    15: (24, {}), 16: (28, {}), 17: (29, {"tau": 0}), 18: (30, {"latency": 12}), 19: (31, {}),
}  # fmt: skip


def meaning(talk):
    return [replace(step, line=0) for step in talk.steps]


def view_of(state):
    """Its settings, whichever page shows them."""
    return link.texts(state) | dict.fromkeys(("page", "talk", "step")) | {"pauses": state.pauses}


def played(markdown, state=None):
    talks.add(state := state or State(), talks.SERVED, read_talk(markdown))
    return talks.states_of_steps(state, talks.SERVED)


def test_version_1_opens_with_its_meaning():
    talk, states = read_talk(FIXTURE), played(FIXTURE)
    shown = [talk.shown_at(index) for index in range(len(talk.steps))]
    assert [step.heading for step in shown] == [
        *("Heat on a graph of words", *["Categories appear first"] * 3, *["A pause"] * 2, "What we conclude")
    ]
    assert shown[1].notes == ("Speaker's notes go in a quotation.",) and shown[0].is_title
    assert shown[-1].text == ("A slide may also be plain text.", "• It may have a list.")
    assert [state.figure for state in states] == [(), (4,), (4,), (4,), (9,), (9,), ()]
    assert [(state.tau, state.highlight) for state in states[1:5]] == [
        *((0, ""), ("meso", "furniture"), ("macro", ""), ("meso", ""))
    ]
    assert (states[5].rho, states[5].pauses[:3]) == (30, (2.5, 12, 1))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.split("---\n")[2],
        lambda text: text.replace("trajlift-talk: 1", "title: Mine\nTrajLift-Talk : '1'"),
        lambda text: text.replace("- [", "* ["),
        lambda text: text.replace("- [", "1. ["),
        lambda text: text.replace("- [", "\n["),
        lambda text: text.replace("- [", "    - ["),
        lambda text: text.replace("## ", "##").replace("](", "] ("),
        lambda text: text.replace("&", "&amp;").replace("tau=", "TAU = "),
        lambda text: text.replace("Then each", "Then *each*").replace("\n", "  \n\n"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    ],
)
def test_a_talk_as_people_type_it_means_the_same(change):
    assert meaning(read_talk(change(FIXTURE))) == meaning(read_talk(FIXTURE))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("talk: 1", "talk: 2", "line 2: This is version 2"),
        ("figure=cosines&", "", "line 7: This step has no figure"),
        ("cosines", "cosine", "line 7: .*figure.*cosine"),
        ("tau=meso", "tua=meso", "line 8: .*tua.*no such setting"),
        ("highlight=furniture", "highlight=sofa", "line 8: .*sofa"),
        ("latency=1)", "latency=-1)", "line 15: .*latency"),
        ("A slide may", "![me](me.png) A slide may", "line 18: .*picture"),
        ("highlight=)", "highlight=) [Or](?tau=1)", "line 9: .*list item of its own"),
    ],
)
def test_a_fault_is_refused_with_its_line(old, new, message):
    with pytest.raises(ValueError, match=f"talk.md, {message}"):
        played(FIXTURE.replace(old, new))


def test_limits_and_a_file_with_no_step():
    for text, message in (
        ("# Only words", "no step"),
        ("- [x](?figure=4)\n" * 201, "at most 200"),
        ("x" * 10**6, "many"),
    ):
        with pytest.raises(ValueError, match=message):
            read_talk(text)


def random_talk(rng):
    pieces = [
        *"#*_[]()<>&\\`!?-+=~|.:'\"%$ 狗",
        *["1.", "- ", "> ", "![", "](", "&amp;", "<b>", "http://a?b=c", "word"],
    ]
    values = {
        "figure": ["4", "heat,9"], "list": ["hkllt", "uneven"], "sequence": ["1", "2"], "rho": ["2", "3"],
        "position": ["1", "2"], "latency": ["1", "2"], "pauses": ["3:4"], "word": ["a b", "x&y=(z)", "50%"],
    }  # fmt: skip

    def text():
        return (
            " ".join(("w" + "".join(rng.choices(pieces, k=rng.randint(0, 6))))[rng.randint(0, 1) :].split())
            or "w"
        )

    steps = []
    for line in range(rng.randint(1, 8)):
        goes_on = bool(steps and steps[-1].settings) and rng.random() < 0.6
        keys = [key for key in values if key == "figure" or rng.random() < 0.5]
        settings = (
            {key: rng.choice(values[key]) for key in keys}
            if goes_on or not line or rng.random() < 0.8
            else {}
        )
        plain = tuple(rng.choice(["", "• "]) + text() for _ in range(rng.randint(0, 2)))
        notes = tuple(text() for _ in range(rng.randint(0, 2)))
        is_title = not goes_on and rng.random() < 0.2
        steps.append(
            Step(
                line,
                None if goes_on else text(),
                is_title,
                text() if settings else "",
                settings,
                plain,
                notes,
            )
        )
    return Talk(tuple(steps))


def test_any_talk_is_read_back_as_it_was_written():
    for seed in range(400):
        talk = random_talk(random.Random(seed))
        assert meaning(read_talk(write_talk(talk))) == meaning(talk), write_talk(talk)


def test_a_damaged_file_is_read_or_refused_and_never_crashes():
    rng, refused = random.Random(0), 0
    for _ in range(400):
        letters = list(FIXTURE)
        for _ in range(rng.randint(1, 12)):
            letters[rng.randrange(len(letters))] = rng.choice(["", "\n", *"#>[]()?&=-/:\0", "//[", "```"])
        try:
            assert read_talk("".join(letters)).steps[0].heading is not None
        except ValueError as error:
            assert re.match(r"talk.md(, line \d+:| has no step)", str(error))
            refused += 1
    assert 20 < refused < 380


@pytest.mark.parametrize("number", TOUR)
def test_a_link_to_the_tour_opens_its_topic(number):
    figure, settings = TOUR[number]
    link.open_strictly(state := State(), f"list=uneven&step={number}")
    assert (state.page, state.step) == ("talk", number)
    assert view_of(state) == view_of(State(figure=figure, **settings))


@pytest.mark.parametrize("name", talks.BUILT_IN_TALKS)
def test_a_built_in_talk_has_the_same_steps_in_both_languages(name):
    def outline(lang):
        steps = talks.built_in_talk(name, lang).steps
        return [(step.settings, step.heading is None, len(step.text), len(step.notes)) for step in steps]

    assert outline("en") == outline("zh") and len(talks.states_of_steps(State(), name)) > 18


def test_a_later_rho_leaves_the_scales_of_a_list_of_ones_own():
    import trajlift_core as tl

    own = State(hierarchy=tl.Hierarchy({"a": ["x", "y"], "b": ["z", "w"]}))
    first, second = played("- [a](?figure=4)\n- [b](?rho=50)", own)
    assert (first.list, first.scales, second.scales, second.rho) == ("upload", "levels", "levels", 50)


def test_a_steps_theme_lasts_for_its_slide():
    states = played("## A\n- [a](?figure=4&theme=dark)\n- [b](?tau=1)\n## B\n- [c](?figure=4)")
    assert [state.theme for state in states] == ["dark", "dark", "light"]
