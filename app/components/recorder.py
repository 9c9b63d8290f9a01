"""A button that opens the article's recorder over the user's own page."""

import json
from html import escape
from typing import Any

import panel as pn

from trajlift_core import InputError

from ..drawing.scene import Scene
from ..pages.page import Page
from ..pages.recorded_recall import record
from ..state import State
from ..text import read
from ..text.scripts import bundle


def recorder_button(state: State, notes: pn.pane.HTML) -> tuple[Any, Any]:
    """The button, and a hidden box into which the browser writes the finished recording.

    ``notes`` is given anything that there is to say about a recording, such as the words that were left out.
    """
    scene = Scene.of(state)
    button = pn.widgets.Button(label=scene.t("record.title"))
    answers = pn.widgets.TextInput(visible=False, max_length=1_000_000)
    dialog = Page(scene, [], css=read("css/controls.css", "css/recorder.css")).render("recorder-alone.html")
    literal = json.dumps(dialog).replace("<", "\\u003c")  # the code may end up inside a script element
    button.js_on_click(
        {"answers": answers}, f"{bundle('component-recorder')}.openRecorder({literal}, answers)"
    )

    def on_finish(event: Any) -> None:
        try:
            messages = record(state, event.new)
        except InputError as error:
            messages = [error.message]
        notes.object = escape(scene.t.sentences(*map(scene.t.message, messages)))

    answers.param.watch(on_finish, "value")
    return button, answers
