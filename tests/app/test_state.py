from urllib.parse import urlencode

import numpy as np
import panel as pn
import param
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trajlift_app import State
from trajlift_app.state import link
from trajlift_app.uploads import settings as saved_settings

import trajlift_core as tl

PETS = tl.Hierarchy({"pets": ["cat", "dog"], "fruit": ["fig", "plum"]})
RELEASED_LINK = (
    "rho=20&tau=1.5&word=mustard+greens&r=4&p90=9&scales=levels&sequence=2&position=3&pauses=1:4.5&scale=macro"
    "&first_order=1&pin=rho%3D5%26tau%3Dmeso%26word%3Ddesk&variant=st-xor-w&probe_scales=meso,macro&noise=0.5"
    "&shuffle=1&corpus=text&misfiled=0.25&start=heat&context=3&negatives=7&subsample=1&metric=dot&page=vectors"
    "&figure=4,7&lang=zh&theme=dark&large=1&latency=8"
)


def opened(query, **data):
    state = State(**data)
    return state, link.open_query(state, query)


def test_a_link_with_every_key_reads_back():
    state, notes = opened(RELEASED_LINK)
    assert notes == [] and sorted(link.to_query(state).split("&")) == sorted(RELEASED_LINK.split("&"))
    assert (state.pauses[0], state.pauses[2], state.pin["rho"], state.figure) == (4.5, 8, 5, (4, 7))


@pytest.mark.parametrize(
    "pair",
    [
        *(
            "rho=nan",
            "rho=inf",
            "rho=0.5",
            "rho=101",
            "rho=",
            "tau=-1",
            "tau=mega",
            "tau=1e99",
            "word=dsk",
            "r=0.9",
        ),
        *(
            "p90=0",
            "position=9",
            "position=1.5",
            "latency=21",
            "pauses=1:2,9:1",
            "scale=x",
            "figure=99",
            "figure=4,x",
        ),
        *(
            "lang=fr",
            "list=nope",
            "step=99",
            "sequence=-1",
            "probe_scales=",
            "pin=rho%3D0",
            "pin=x",
            "scales=0",
            "name=x",
        ),
    ],
)
def test_a_bad_value_gets_one_note_and_its_default(pair):
    state, notes = opened(f"{pair}&theme=dark")
    assert len(notes) == 1 and notes[0].startswith(pair.partition("=")[0])
    assert link.to_query(state) == "rho=10&tau=meso&word=desk&theme=dark"


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*State.declared(), "reset"]),
            st.text(max_size=6)
            | st.floats().map(str)
            | st.sampled_from(
                ["0", "1", "2", "3", "now", "macro", "levels", "paper", "two-level", "four-level", "2:3"]
            ),
        ),
        max_size=8,
    )
)
def test_any_changes_leave_a_state_that_its_link_restores(changes):
    state = State()
    link.apply(state, changes)
    again, notes = opened(link.to_query(state))
    assert notes == [] and repr(again.values()) == repr(state.values())


def test_a_box_that_was_emptied_stays_empty_in_a_link():
    assert State().lookup and opened(link.to_query(State(lookup="")))[0].lookup == ""


def test_links_hold_nothing_of_an_upload():
    state, notes = opened(
        urlencode({"word": "secret", "latency": 3, "pin": "now"}), hierarchy=tl.Hierarchy(["x", "secret"])
    )
    assert notes == [] and link.to_query(state) == "rho=10&tau=meso&list=upload"
    assert "uploaded data" in opened(link.to_query(state))[1][0]


def test_a_sequence_is_found_by_number_or_id():
    dataset = State().dataset
    assert [dataset.find_sequence(text) for text in ("5", "p02", "P02 / 3")] == [5, 4, 6]
    assert "id of a sequence" in opened("sequence=P0")[1][0]


def test_settings_restore_the_whole_state():
    saved, _ = opened(RELEASED_LINK.replace("&figure=4,7", "").replace("&corpus=text", ""))
    file = tl.Settings.load(saved_settings.capture(saved).to_bytes())
    state = State(hierarchy=file.hierarchy)
    assert saved_settings.apply(state, file.to_study(), file.view) == []
    assert link.texts(state) == link.texts(saved)


BAD = [
    *(("tau", value) for value in ("banana", "scale4", -1, None, [1], np.nan)),
    *(("rho", value) for value in (0.5, 101, np.inf, True, 10**400, "ten")),
    *(("word", value) for value in ("sofa", "", None)),
    *(("pauses", value) for value in ([1, 2], {9: 1}, {1: 21}, 3)),
    *(("pin", value) for value in ({"rho": 0}, {}, 3)),
    *[("position", 1.5), ("sequence", 37), ("latency", np.nan), ("scales", []), ("scales", [1] * 13)],
    *[("large", 2), ("theme", "blue"), ("figure", 0), ("probe_scales", ["mega"]), ("list", "upload")],
    *[("hierarchy", {"a": ["b", "c"]}), ("recalls", "recalls.csv"), ("classifier", 1), ("roh", 3)],
]


@pytest.mark.parametrize(("key", "value"), BAD, ids=lambda value: str(value)[:12])
def test_a_bad_assignment_is_refused_and_changes_nothing(key, value):
    state, heard = State(rho=20), []
    state.param.watch(heard.append, [*State.declared()])
    before = repr(state.values())
    for assign in (lambda: setattr(state, key, value), lambda: State(**{key: value})):
        with pytest.raises(ValueError, match=f"^{key}="):
            assign()
    assert repr(state.values()) == before and heard == []


def test_python_values_and_link_text_agree():
    values = {"rho": np.int64(20), "scales": np.array([0.1, 2]), "pauses": {2: 3.5}, "first_order": True}
    values |= {"figure": range(4, 6), "probe_scales": ("macro", "meso"), "pin": {"rho": 5}, "word": " LAMP"}
    texts = "rho=20&word=lamp&scales=0.1,2&pauses=2:3.5&first_order=1"
    texts += "&pin=rho%3D5&probe_scales=meso,macro&figure=4,5"
    assert repr(State(**values).values()) == repr(opened(texts)[0].values())


def test_watchers_see_the_keys_that_hang_together_change_as_one():
    state, seen = State(position=8, rho=10, tau="macro", word="lamp"), []
    state.param.watch(
        lambda *events: seen.append((state.word, state.position, state.latency)), [*State.declared()]
    )
    state.hierarchy = PETS
    assert seen == [("cat", 1, 2.5)] and state.tau == "macro"
    state.latency = 4
    state.scales = "levels"
    assert state.pauses[0] == 4 and state.tau == "meso"
    assert state.param.word.objects == list(PETS.words) and state.param.position.bounds == (1, 4)


def test_references_drive_keys_and_outlast_an_assignment():
    class Source(param.Parameterized):
        r = param.Number(2)

    slider, box, source = (
        pn.widgets.IntSlider(start=1, end=100, value=30),
        pn.widgets.TextInput(value="LAMP"),
        Source(),
    )
    state = State(rho=slider, word=box, r=source.param.r, tau=slider.rx() / 10)
    assert (state.rho, state.word, state.r, state.tau) == (30, "lamp", 2, 3)
    state.rho, state.r, state.word = 7, 5, "aunt"
    assert (slider.value, source.r, box.value) == (7, 2, "aunt")
    slider.value, source.r = 50, 4
    assert (state.rho, state.r, state.tau) == (50, 4, 5)
    with pytest.raises(ValueError, match="r=11"):
        source.r = 11
    state.list = "uneven"
    assert (state.rho, state.r, box.value) == (50, 3, "rain")
    state.rho = other = pn.widgets.FloatSlider(value=9)
    slider.value = 60
    assert state.rho == other.value == 9


@pytest.mark.parametrize(
    ("kind", "settings", "unshown"),
    [
        ("DiscreteSlider", {"options": [1, 3, 30, 100]}, 50),
        ("DiscreteSlider", {"options": {"one": 1, "three": 3, "thirty": 30}}, 50),
        ("Select", {"options": [1, 3, 30]}, 50),
        ("RadioButtonGroup", {"options": [1, 3, 30]}, 50),
        ("RadioBoxGroup", {"options": [1, 3, 30]}, 50),
        ("IntSlider", {"start": 1, "end": 100}, 2.5),
        ("IntSlider", {"start": 1, "end": 40}, 50),
        ("FloatSlider", {"start": 2, "end": 40}, 1.5),
        ("FloatInput", {"start": 1, "end": 40}, 50),
        ("EditableFloatSlider", {"start": 1, "end": 5, "fixed_end": 40}, 50),
    ],
)
def test_a_widget_that_cannot_show_a_value_stays_as_it_is(kind, settings, unshown):
    widget = getattr(pn.widgets, kind)(value=3, **settings)
    widget.get_root()  # some widgets check their value only once they are displayed
    state = State(rho=widget)
    state.rho = unshown
    assert (state.rho, widget.value) == (unshown, 3)
    state.reset()
    assert state.rho == State().rho
    state.rho = 30
    assert (state.rho, widget.value) == (30, 30)
    widget.value = 3
    assert state.rho == 3


def test_widgets_of_names_show_only_their_own_options():
    word = pn.widgets.Select(options=["desk", "lamp"], value="lamp")
    tau = pn.widgets.DiscreteSlider(options=[1, 2], value=2)
    learners = pn.widgets.CheckBoxGroup(options=["cbow", "glove"], value=["glove"])
    pn.Row(word, tau, learners).get_root()
    state = State(word=word, tau=tau, learners=learners)
    state.word, state.tau, state.learners = "aunt", "meso", "cbow,subwords"
    assert (state.word, state.tau, state.learners) == ("aunt", "meso", ["cbow", "subwords"])
    assert (word.value, tau.value, learners.value) == ("lamp", 2, ["glove"])
    state.learners = "cbow"
    assert learners.value == ["cbow"]


def test_data_come_as_objects():
    recalls = tl.Recalls.from_lists(PETS, [["dog"], ["cat", "dog", "fig"]], [[None], [1, 21, None]])
    state = State(recalls=recalls, rho=30)
    assert (state.hierarchy, state.sequence, state.p90) == (PETS, 2, np.percentile([1, 21], 90))
    state.position = 2
    assert state.latency == 21
    state.hierarchy = tl.hkllt()
    assert (state.recalls, state.sequence, state.p90, state.rho) == (None, 0, 12, 30)
    with pytest.raises(ValueError, match="same words"):
        State(hierarchy=tl.hkllt(), recalls=recalls)
