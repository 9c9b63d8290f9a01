from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trajlift_app.state import KEYS, State
from trajlift_app.subject import Subject
from trajlift_app.workbench import settings as workbench_settings

import trajlift_core as tl

RELEASED_LINK = (
    "rho=20&tau=1.5&word=mustard+greens&r=4&p90=9&scales=levels&sequence=2&position=3&pauses=1:4.5&scale=macro"
    "&first_order=1&pin=rho%3D5%26tau%3Dmeso%26word%3Ddesk&variant=st-xor-w&probe_scales=meso,macro&noise=0.5"
    "&shuffle=1&corpus=text&misfiled=0.25&start=heat&context=3&negatives=7&subsample=1&metric=dot&page=vectors"
    "&figure=4,7&lang=zh&theme=dark&large=1&latency=8"
)


def opened(query, upload=None):
    state = State(upload)
    return state, state.open(query)


def test_a_link_with_every_key_reads_back():
    state, notes = opened(RELEASED_LINK)
    assert notes == [] and state.query() == RELEASED_LINK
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
    assert state.query() == "rho=10&tau=meso&word=desk&theme=dark"


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*KEYS, "latency", "reset"]),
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
    state.update(changes)
    again, notes = opened(state.query())
    assert notes == [] and repr(again.values()) == repr(state.values())


def test_links_hold_nothing_of_an_upload():
    state, notes = opened(
        urlencode({"word": "secret", "latency": 3, "pin": "now"}), Subject(tl.Hierarchy(["x", "secret"]))
    )
    assert notes == [] and state.query() == "rho=10&tau=meso&list=upload"
    assert "uploaded data" in opened(state.query())[1][0]


def test_a_sequence_is_found_by_number_or_id():
    subject = State().subject
    assert [subject.find_sequence(text) for text in ("5", "p02", "P02 / 3")] == [5, 4, 6]
    assert "id of a sequence" in opened("sequence=P0")[1][0]


def test_settings_restore_the_whole_state():
    saved, _ = opened(RELEASED_LINK.replace("&figure=4,7", "").replace("&corpus=text", ""))
    file = tl.Settings.load(workbench_settings.capture(saved).to_bytes())
    state = State(Subject(file.hierarchy))
    assert workbench_settings.apply(state, file) == []
    assert repr(state.values() | {"list": "hkllt"}) == repr(saved.values())
