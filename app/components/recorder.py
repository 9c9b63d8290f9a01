"""Widgets that record a recall. The browser takes the times, so the line's delay is not in them."""

from html import escape
from typing import Any

import panel as pn

from trajlift_core import InputError

from ..drawing.controls import words_to_study
from ..drawing.scene import Scene
from ..state import State
from ..workbench.recording import record

_NOTE = "log.value = JSON.stringify([...JSON.parse(log.value), [%s]])"
_FIRST_KEY = "source.onset = source.value_input.trim() ? source.onset ?? performance.now() : null"
_ENTER = (
    f"if (source.value.trim()) {{ {_NOTE % 'source.value.trim(), source.onset ?? performance.now()'};"
    "source.onset = null; queueMicrotask(() => source.setv({value: '', value_input: ''})) }"
)
_CLICK = (
    f"for (const at of source.active) {_NOTE % 'source.labels[at], performance.now()'}; source.active = []"
)
_MOST_BUTTONS, _ACROSS = 60, 4


class Recorder:
    """What it last had to say outlives its widgets, which a new recording replaces."""

    def __init__(self, state: State) -> None:
        self._state, self._told = state, pn.pane.HTML("")

    def build(self, scene: Scene, widgets: dict[str, Any]) -> pn.Column:
        t, w, words = scene.t, pn.widgets, words_to_study(scene)
        log, box = w.TextInput(value="[]", visible=False), w.TextInput(label=t("record.word"))
        box.jscallback({"log": log}, value_input=_FIRST_KEY, value=_ENTER)
        rows = [
            w.CheckButtonGroup(options=words[k : k + _ACROSS])
            for k in range(0, len(words[:_MOST_BUTTONS]), _ACROSS)
        ]
        for row in rows:
            row.jscallback({"log": log}, value=_CLICK)
        names = ("title", "type", "click", "finish", "cancel")
        start, type_, click, finish, cancel = (w.Button(label=t(f"record.{name}")) for name in names)
        click.visible, layout = len(words) <= _MOST_BUTTONS, pn.Column(start, self._told)
        widgets |= {"record": start, "record_log": log, "record_finish": finish}

        def show(key: str, *parts: Any) -> None:
            layout.objects = [_text(t(f"record.{key}")), *parts, log, _text(t("record.small_print"))]

        def close(keep: bool) -> None:
            said, log.value, layout.objects = log.value, "[]", [start, self._told]
            try:
                notes = record(self._state, said) if keep else []
            except InputError as error:
                notes = [error.message]
            self._told.object = escape(t.sentences(*map(t.message, notes)))

        start.on_click(lambda event: show("study", _text(t.listing(words)), pn.Row(type_, click, cancel)))
        type_.on_click(lambda event: show("typing", box, pn.Row(finish, cancel)))
        click.on_click(lambda event: show("clicking", *rows, pn.Row(finish, cancel)))
        finish.on_click(lambda event: close(True))
        cancel.on_click(lambda event: close(False))
        return layout


def _text(text: str) -> pn.pane.HTML:
    return pn.pane.HTML(escape(text), max_width=520, disable_math=True)
