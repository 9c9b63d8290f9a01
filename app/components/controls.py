"""Panel widgets for keys of the state."""

import json
from collections.abc import Callable, Hashable
from dataclasses import asdict
from typing import Any

import numpy as np
import panel as pn
import param

from trajlift_core import InputError

from ..drawing import controls
from ..drawing.controls import ShownControl
from ..drawing.provenance import pin_text
from ..drawing.scene import Scene
from ..state import State, link, to_text
from ..state.controls import Play, Slider
from ..text.scripts import bundle
from .painting import paint_in_turn
from .recorder import recorder_button
from .viewer import StateViewer, in_session

_BUTTONS = ("pin", "record", "reset")  # the controls that no key declares
_MOST_PARTS = 2  # of one control, between which a line may break
_PLAY, _PAUSE = "▶", "❚❚"


class _Slider(pn.widgets.IntSlider):
    """Its value is the index of a stop."""

    _debounce = 0  # Panel's own slider waits 50 ms, which is most of the time from a move to its paint


class Controls(StateViewer):
    """Widgets that set keys of a state, and follow them. τ comes with a play button and the scales.

    Args:
        state: The state that they set.
        *keys: Keys as in a link, or "category", "second_category", "pin", "record" or "reset". By default
            they are "rho", "tau" and "word".
        **layout: For the FlexBox that holds them, such as ``width``.

    Examples:
        >>> controls = Controls(State(), "rho", "word")
        >>> controls.widgets["word"].value = "lamp"
        >>> controls.state.word
        'lamp'
    """

    keys = param.List(item_type=str, constant=True, doc="The keys that it has controls for, in order.")
    widgets = param.Dict(
        doc="""The widgets by key. A number's is its text box, and its slider is "rho_slider" or the like.
        There are also "tau_scale", "play", "play_replay", "steps_taken_restart", "unmove" and
        "earlier_recording". Another list, language, sequence or set of scales makes new widgets."""
    )

    def __init__(self, state: State, *keys: str, **layout: Any) -> None:
        known = (*controls.keys_with_controls(), *_BUTTONS)
        if unknown := [key for key in keys if key not in known]:
            raise InputError(
                "There is no control {key}. Choose from {known}.",
                key=repr(unknown[0]),
                known=", ".join(known),
            )
        box = pn.FlexBox(**{"align_items": "flex-end", "sizing_mode": "stretch_width"} | layout)
        super().__init__(state, box, keys=list(dict.fromkeys(keys)) or controls.bar_keys(), widgets={})
        self._built_for: Hashable = None
        self._updaters: list[Callable[[Scene], object]] = []  # each makes one widget show a scene
        self._is_updating = False
        self._play_buttons: dict[str, Any] = {}
        self._recorder_notes = pn.pane.HTML("")  # they outlive the widgets, which a new recording replaces
        self._moves_around_last_pick: tuple[Any, Any] = (None, None)
        # New widgets go into these Rows.
        # Panel would not attach the scripts of widgets put straight into a FlexBox.
        self._holders = {key: [pn.Row() for _ in range(_MOST_PARTS)] for key in self.keys}
        box.objects = [holder for holders in self._holders.values() for holder in holders]
        self._start()

    def _refresh(self) -> None:
        scene = Scene.of(self.state)
        needed = (scene.dataset, scene["lang"], scene["scales"], scene["sequence"])
        if needed != self._built_for:
            for key in self._play_buttons:
                self._stop_playing(key)
            self._built_for, self.widgets, self._updaters, self._play_buttons = needed, {}, [], {}
            parts = {key: self._build(key, scene) for key in self.keys}
            self._update_widgets()  # first, so that no browser sees a widget at its own default
            for key, holders in self._holders.items():
                for index, holder in enumerate(holders):
                    holder.objects = parts[key][index : index + 1]
        elif in_session():
            paint_in_turn(pn.state.curdoc, self._update_widgets)
        else:
            self._update_widgets()

    def _update_widgets(self) -> None:
        scene, self._is_updating = Scene.of(self.state), True
        try:
            for update in self._updaters:
                update(scene)
        finally:
            self._is_updating = False

    def _build(self, key: str, scene: Scene) -> list[Any]:
        label, widgets = scene.t(f"control.{key}"), pn.widgets
        if key == "reset":
            self.widgets[key] = widgets.Button(label=label, on_click=lambda event: self.state.reset())
            return [self.widgets[key]]
        if key == "pin":
            toggle = self._bind(key, widgets.Toggle(label=label), lambda scene: bool(scene["pin"]))
            pinned = pn.pane.Str(styles={"font-family": "inherit", "white-space": "normal"}, align="center")
            self._updaters.append(lambda scene: pinned.param.update(object=pin_text(scene)))
            return [toggle, pinned]
        if key == "record":
            self.widgets[key], self.widgets["record_log"] = recorder_button(self.state, self._recorder_notes)
            history = self.state.history
            earlier = self.widgets["earlier_recording"] = widgets.Button(
                label=scene.t("record.earlier"),
                visible=history.has_earlier_recording,
                on_click=lambda event: history.bring_back_recording(),
            )
            return [pn.Column(self.widgets[key], self.widgets["record_log"], self._recorder_notes), earlier]

        control = controls.describe(key, scene)
        match control.declared.kind:
            case "slider":
                return self._build_slider(control, scene)
            case "word mover":
                return self._build_word_mover(control, scene)
            case "category adder":
                select = widgets.Select(label=label, options=_options(control), width=170)
                return [self._bind(key, select, apply=self._add_word)] if control.options else []
            case "counter":
                return self._build_counter(key, scene)
            case "stepper" | "text box":
                box = widgets.TextInput(label=label, width=90)
                return [self._bind(key, box, lambda scene: link.texts(self.state)[key])]
            case "sequence pin":
                toggle = widgets.Toggle(label=scene.t("people.pin"))
                return [
                    self._bind(key, toggle, lambda scene: scene[key] is not None, apply=self._pin_sequence)
                ]
            case "checkbox":
                return [self._bind(key, widgets.Checkbox(label=label, margin=(10, 10)))]
            case "checkboxes":
                return [self._bind(key, widgets.CheckButtonGroup(label=label, options=_options(control)))]
        if control.declared.kind == "buttons":  # they are as wide as their labels
            choice = widgets.RadioButtonGroup(label=label, options=_options(control))
        else:
            choice = widgets.Select(label=label, options=_options(control), width=170)
        return [self._bind(key, choice, lambda scene: to_text(scene[key]))]

    def _build_counter(self, key: str, scene: Scene) -> list[Any]:
        most = self.state.param[key].bounds[1]
        add = pn.widgets.Button(label=scene.t(f"control.{key}"))
        add.on_click(lambda event: self._set(key, getattr(self.state, key) + 1))
        restart = pn.widgets.Button(label=scene.t("control.start_again"))
        restart.on_click(lambda event: self._set(key, 0))
        self._updaters.append(lambda scene: add.param.update(disabled=scene[key] == most))
        self.widgets |= {key: add, f"{key}_restart": restart}
        return [add, restart]

    def _build_word_mover(self, control: ShownControl, scene: Scene) -> list[Any]:
        if len(control.options) < 2:
            return []
        select = pn.widgets.Select(label=scene.t("control.category"), options=_options(control), width=170)
        undo = pn.widgets.Button(label=scene.t("control.unmove"), disabled=not scene["moved"])
        undo.on_click(lambda event: self.state.param.update(moved=self.state.moved[:-1]))
        self.widgets["unmove"] = undo
        return [self._bind("category", select, apply=self._move_word), undo]

    def _move_word(self, category: str) -> None:
        """Each arrow key picks another category. Picks in a row for one word make one move, for one Undo."""
        state = self.state
        before, after = self._moves_around_last_pick
        if not (state.moved == after and after and after[-1][0] == state.word):
            before = state.moved
        with state.batch():
            state.moved = before
            state.move(state.word, category)
        self._moves_around_last_pick = before, state.moved

    def _pin_sequence(self, is_pressed: bool) -> None:
        self.state.pinned_sequence = self.state.sequence if is_pressed else None

    def _add_word(self, category: str) -> None:
        self.state.set_second_category(self.state.word, category)

    def _build_slider(self, control: ShownControl, scene: Scene) -> list[Any]:
        """The slider moves over stops, which may be on a log scale. The box beside it has the exact value."""
        key, t, declared = control.key, scene.t, control.declared
        assert isinstance(declared, Slider)
        label = t(f"control.{key}")
        slider = _Slider(label=label, end=len(control.stops) - 1, show_value=False, tooltips=False, width=190)
        stops = list(control.stops)

        def follow_stops(scene: Scene) -> None:
            stops[:] = declared.stops(scene)
            slider.param.update(end=len(stops) - 1, tags=list(stops) if declared.play else [])

        def nearest_stop(scene: Scene) -> int:
            return int(abs(np.array(stops) - np.nan_to_num(scene.number(key))).argmin())

        follow_stops(scene)
        if declared.stops_depend_on:
            self._updaters.append(follow_stops)
        self._bind(f"{key}_slider", slider, nearest_stop, apply=lambda index: self._set(key, stops[index]))
        # Not a FloatInput, whose Enter key JupyterLab swallows.
        box = pn.widgets.TextInput(label=t.strings.get(f"short.{key}", label), placeholder="?", width=90)
        self._bind(key, box, lambda scene: to_text(float(f"{scene.number(key):.6g}")))
        if not declared.play:
            return [pn.Row(slider, box)]
        play = self._build_play_button(key, slider, declared.play)
        if key != "tau":
            return [pn.Row(slider, box, *play)]
        return [pn.Row(slider, box), pn.Row(*play, self._build_scale_buttons(scene))]

    def _build_scale_buttons(self, scene: Scene) -> Any:
        def choose(scale: str) -> None:
            self._stop_playing("tau")
            link.apply(self.state, [("tau", scale), ("scale", scale)])

        buttons = pn.widgets.RadioButtonGroup(options=_options(controls.describe("scale", scene)), value=None)
        return self._bind(
            "tau_scale", buttons, lambda s: s["tau"] if s["tau"] == s["scale"] else None, apply=choose
        )

    def _build_play_button(self, key: str, slider: _Slider, rule: Play) -> list[Any]:
        """The article's player runs in the browser, and writes each value it reaches into a hidden box."""
        button = pn.widgets.Toggle(label=_PLAY, width=40, align="end")
        reached = pn.widgets.TextInput(visible=False)
        code = f"{bundle('component-player')}.onToggle(source, slider, reached, {json.dumps(asdict(rule))})"
        button.jscallback({"slider": slider, "reached": reached}, value=code)
        button.param.watch(lambda event: button.param.update(label=_PAUSE if event.new else _PLAY), "value")

        def on_reached(event: Any) -> None:
            value = float(
                event.new.split()[0]
            )  # the time follows, so that each message differs from the last
            # A message that was under way at a pause is dropped.
            # The last stop arrives as the button is released.
            if button.value or value == slider.tags[-1]:
                link.apply(self.state, [(key, value)])

        reached.param.watch(on_reached, "value")
        self._play_buttons[key] = self.widgets["play" if key == "tau" else f"play_{key}"] = button
        return [button, reached]

    def _bind(
        self,
        name: str,
        widget: Any,
        value_in: Callable[[Scene], Any] | None = None,
        apply: Callable[[Any], None] | None = None,
    ) -> Any:
        """Tie a widget to the state, and return it.

        Args:
            name: Its name in `widgets`, which is also its key unless the other two are given.
            widget: The widget.
            value_in: Gives the widget's value for a scene.
            apply: Applies a value that the user has given the widget.
        """

        def on_input(event: Any) -> None:
            if self._is_updating:
                return
            if apply:
                apply(event.new)
            else:
                self._set(name, event.new)

        self.widgets[name] = widget
        self._updaters.append(
            lambda scene: widget.param.update(value=value_in(scene) if value_in else scene[name])
        )
        widget.param.watch(on_input, "value")
        return widget

    def _set(self, key: str, value: Any) -> None:
        """If the state refuses the value, the widget goes back to the state's."""
        self._stop_playing(key)
        if link.apply(self.state, [(key, value)]):
            self._refresh()

    def _stop_playing(self, key: str) -> None:
        if button := self._play_buttons.get(key):
            button.value = False


def _options(control: ShownControl) -> dict[str, str]:
    return {label: value for value, label in control.options}
