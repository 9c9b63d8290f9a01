"""Panel widgets for keys of the state."""

import bisect
import time
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import panel as pn

from trajlift_core import InputError

from ..drawing import controls
from ..drawing.scene import Scene
from ..state import State, link, to_text
from .follower import Follower, in_session
from .painting import paint_in_turn
from .recorder import Recorder

_KEYS = (
    *controls.ORDER,
    "list",
    "corpus",
    "context",
    "negatives",
    "subsample",
    "metric",
    "pin",
    "record",
    "reset",
)
_PLAY_BUTTONS = {"tau": "play", "replay": "play_replay"}
_SWEEP, _TICK = 9.0, 80  # seconds for play to cross the τ slider, and milliseconds between its steps


class _Slider(pn.widgets.IntSlider):
    _debounce = 0  # Panel's own waits 50 ms, which is most of the time from a move to its paint


class Controls(Follower):
    """Widgets that set keys of a state, and follow them. τ comes with a play button and the scales.

    Args:
        keys: As in a link, or "category", "record" or "reset". By default "rho", "tau" and "word".
        layout: For the FlexBox that holds them.

    Attributes:
        widgets: By key, with "rho_slider" and the like, which count stops, "tau_scale", "play",
            "play_replay" and "unmove".
    """

    def __init__(self, state: State, *keys: str, **layout: Any) -> None:
        if unknown := [key for key in keys if key not in _KEYS]:
            raise InputError(
                "There is no control {key}. Choose from {known}.",
                key=repr(unknown[0]),
                known=", ".join(_KEYS),
            )
        super().__init__(
            state, pn.FlexBox(**{"align_items": "flex-end", "sizing_mode": "stretch_width"} | layout)
        )
        self.widgets: dict[str, pn.widgets.Widget] = {}
        self._keys, self._showing = tuple(dict.fromkeys(keys)) or controls.BAR, False
        self._built_for: Hashable = None
        self._shows: list[Callable[[Scene], object]] = []
        self._players: dict[str, Any] = {}
        self._recorder = Recorder(self.state)
        self._start()

    def _refresh(self) -> None:
        scene = Scene.of(self.state)
        if (
            key := (scene.dataset, *(scene[name] for name in ("lang", "scales", "sequence")))
        ) != self._built_for:
            for playing in _PLAY_BUTTONS:
                self._stop(playing)
            self._built_for, self.widgets, self._shows = key, {}, []
            self._layout.objects = [part for name in self._keys for part in self._build(name, scene)]
            self._show()
        elif in_session():
            paint_in_turn(pn.state.curdoc, self._show)
        else:
            self._show()

    def _show(self) -> None:
        scene, self._showing = Scene.of(self.state), True
        try:
            for show in self._shows:
                show(scene)
        finally:
            self._showing = False

    def _build(self, key: str, scene: Scene) -> list[Any]:
        label, w = scene.t(f"control.{key}"), pn.widgets
        if key == "reset":
            self.widgets[key] = w.Button(label=label, on_click=lambda event: self.state.reset())
        elif key == "pin":
            self._bind(key, w.Toggle(label=label), lambda scene: bool(scene["pin"]))
            told = pn.pane.Str(styles={"font-family": "inherit", "white-space": "normal"}, align="center")
            self._shows.append(lambda scene: told.param.update(object=controls.pin_text(scene)))
            return [self.widgets[key], told]
        elif key == "record":
            return [self._recorder.build(scene, self.widgets)]
        elif key == "category":
            return self._build_mover(scene)
        elif (control := controls.describe(key, scene)).kind == "slider":
            return self._build_slider(control, scene)
        elif control.kind == "stepper":
            self._bind(key, w.TextInput(label=label, width=90), lambda scene: link.texts(self.state)[key])
        elif control.kind == "check":
            self._bind(key, w.Checkbox(label=label, margin=(10, 10)))
        elif control.kind == "checks":
            self._bind(key, w.CheckButtonGroup(label=label, options=_options(control)))
        else:
            kind = w.RadioButtonGroup if control.kind == "buttons" else w.Select
            self._bind(
                key, kind(label=label, options=_options(control), width=170), lambda s: to_text(s[key])
            )
        return [self.widgets[key]]

    def _build_mover(self, scene: Scene) -> list[Any]:
        control, w = controls.describe("category", scene), pn.widgets
        if not control.options[1:]:
            return []
        self._bind(
            "category", w.Select(label=scene.t("control.category"), options=_options(control), width=170)
        )
        undo = self.widgets["unmove"] = w.Button(label=scene.t("control.unmove"), disabled=not scene["moved"])
        undo.on_click(lambda event: self.state.param.update(moved=self.state.moved[:-1]))
        return [self.widgets["category"], undo]

    def _build_slider(self, control: controls.Control, scene: Scene) -> list[Any]:
        """The slider moves over stops, which may be on a log scale. The box beside it has the exact value."""
        key, t, w = control.key, scene.t, pn.widgets
        stops = np.array(control.stops)
        slider = _Slider(
            label=t(f"control.{key}"), end=len(stops) - 1, show_value=False, tooltips=False, width=190
        )

        def value(scene: Scene) -> float:
            return scene.number(key)

        def nearest_stop(scene: Scene) -> int:
            return int(abs(stops - np.nan_to_num(value(scene))).argmin())

        self._bind(key, slider, nearest_stop, f"{key}_slider", read=lambda at: control.stops[at])
        box = w.TextInput(
            label=t(f"short.{key}"), placeholder="?", width=90
        )  # JupyterLab mutes a FloatInput's Enter
        self._bind(key, box, lambda scene: to_text(float(f"{value(scene):.6g}")))
        if key not in _PLAY_BUTTONS:
            return [pn.Row(slider, box)]
        self.widgets[_PLAY_BUTTONS[key]] = play = w.Toggle(label="▶", width=40, align="end")
        play.param.watch(lambda event: self._play(key, event.new, control.stops), "value")
        if key == "replay":
            return [pn.Row(slider, box, play)]
        scales = w.RadioButtonGroup(options=_options(controls.describe("scale", scene)), value=None)
        self._bind(key, scales, lambda s: s["tau"] if isinstance(s["tau"], str) else None, "tau_scale")
        return [pn.Row(slider, box), pn.Row(play, scales)]

    def _bind(
        self,
        key: str,
        widget: Any,
        value: Callable[[Scene], Any] | None = None,
        name: str = "",
        read: Callable[[Any], Any] = lambda value: value,
    ) -> None:
        """A value that the state refuses is put back."""

        def on_input(event: Any) -> None:
            if not self._showing:
                self._stop(key)
                keys = ("tau", "scale") if name == "tau_scale" else (key,)
                if link.apply(self.state, [(one, read(event.new)) for one in keys]):
                    self._refresh()

        self.widgets[name or key] = widget
        self._shows.append(lambda scene: widget.param.update(value=value(scene) if value else scene[key]))
        widget.param.watch(on_input, "value")

    def _stop(self, key: str) -> None:
        if button := self.widgets.get(_PLAY_BUTTONS.get(key, "")):
            button.value = False

    def _play(self, key: str, playing: bool, stops: Sequence[float]) -> None:
        self.widgets[_PLAY_BUTTONS[key]].label = "❚❚" if playing else "▶"
        if not playing:
            self._players.pop(key).stop()
            return
        last, began = len(stops) - 1, time.perf_counter()
        first = bisect.bisect_left(stops, Scene.of(self.state).number(key), hi=last) % last
        duration = _SWEEP if key == "tau" else stops[-1] / controls.REPLAY_SPEED

        def advance() -> None:
            at = min(last, first + round((time.perf_counter() - began) / duration * last))
            setattr(self.state, key, stops[at])
            if at == last:
                self._stop(key)

        self._players[key] = pn.state.add_periodic_callback(advance, _TICK)


def _options(control: controls.Control) -> dict[str, str]:
    return {label: value for value, label in control.options}
