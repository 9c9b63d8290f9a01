"""Figure 9, "pause": a recall as a timeline, beside what the chosen pause does to its word's embedding.

z is the embedding at the scale's own time, z_mod is that at the stretched time, and Δz is z_mod − z.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from bokeh import models as bk
from bokeh.core.properties import expr, field

from trajlift_core.common.defaults import CAP

from ...drawing.chart import solid
from ...drawing.figure_plots import FigurePlots
from ...drawing.graph_layout import graph_height
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ...text import num

_BAR_HEIGHT, _AXES_HEIGHT = 12, 90  # pixels
_AXIS_STEP = 1.22  # the heat axis ends at a power of this, so that a small change leaves it alone
_MOST_NUMBERED = 8  # bars whose change is written beside them
_LEAST_NUMBERED_CHANGE = 5e-3


def position_labels(scene: Scene) -> list[str]:
    """The number and the word of each position that is drawn, as in "2 onion"."""
    return [f"{k + 1} {scene.translate(scene.recalled[k])}" for k in scene.window]


def position_columns(scene: Scene) -> dict[str, Any]:
    """The columns that name each drawn position, and that let the reader choose it or point at it."""
    picks = [f"position={k + 1}" for k in scene.window]
    return {"label": position_labels(scene), "pick": picks, "subject": scene.recalled_subjects}


def sequence_note(scene: Scene, *, whole: bool = False) -> str:
    """Where the sequence comes from and, unless the figure draws it ``whole``, which part is drawn."""
    t, window = scene.t, scene.window
    count = len(scene.recalled)
    part = ""
    if len(window) < count and not whole:
        part = t("sequence.window", first=window[0] + 1, last=window[-1] + 1, count=count)
    return t.sentences(t(f"sequence.{scene.sequence_kind}", number=scene["sequence"]), part)


def pinned_note(scene: Scene) -> str:
    """Which sequence is drawn beside the one on show, if any."""
    if not (pinned := scene.pinned):
        return ""
    return scene.t(f"people.pinned_{pinned.sequence_kind}", number=pinned["sequence"])


@follows()
def _places(scene: Scene) -> Frame:
    steps = {"y": np.arange(len(scene.window))} | position_columns(scene)
    return {"steps": steps, "bars": {"y": np.arange(len(scene.slot_labels)), "label": scene.slot_labels}}


@follows("pauses")
def _timeline(scene: Scene) -> Frame:
    """The length and the text of each pause. An unknown pause has no length."""
    pauses = np.array(scene["pauses"])[scene.window]
    texts = ["?" if math.isnan(pause) else scene.t("ui.seconds", value=f"{pause:.3g}") for pause in pauses]
    return {"steps": {"pause": pauses, "length": np.nan_to_num(pauses), "text": texts}}


@follows("position")
def _cursor(scene: Scene) -> Frame:
    """The row of the chosen position, and what the bars of its word stand for."""
    return {
        "cursor": {"y": [scene["position"] - 1 - scene.window[0]]},
        "bars": {"subject": scene.slot_subjects(scene.hierarchy.index(scene.current))},
    }


def _heats(scene: Scene, pauses: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """The chosen scale's time and then each pause's stretched time, and the word's bars at those times."""
    s = scene.scale_names.index(scene["scale"])
    word = scene.hierarchy.index(scene.current)
    times = np.append(scene.scale_times[s], scene.lift.times(pauses)[:, s])
    return times, scene.marks.slots(scene.diffusion.heat([scene.current] * len(times), times), word)


@follows("rho", "r", "p90", "phi", "position", "scale")
def _heat_axis(scene: Scene) -> Frame:
    """An axis that is long enough for any pause, so that it holds still, with room for the bars' numbers."""
    _, bars = _heats(scene, [1, 3, 8, CAP])
    return {"fit": {"ends": [0, _AXIS_STEP ** math.ceil(1 + math.log(bars.max(), _AXIS_STEP))]}}


def _largest_changes(dz: np.ndarray) -> np.ndarray:
    """The indices of the bars that get a number. Bars that change equally all get one, or none does."""
    sizes = abs(dz)
    first_left_out = np.sort(sizes)[-_MOST_NUMBERED - 1] if len(dz) > _MOST_NUMBERED else 0
    return np.flatnonzero(sizes > max(first_left_out + 1e-9, _LEAST_NUMBERED_CHANGE))


@follows_in_batches("rho", "r", "p90", "phi", "position", "latency", "scale", over="latency")
def _embeddings(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
    """The bars before and after each pause. "kept" is the part of a bar that both have."""
    t = scene.t
    (tau, *times), (z, *modulated) = _heats(scene, pauses)
    changes = scene.diffusion.change([scene.current] * len(times), tau, times)
    sizes = np.linalg.norm(changes, axis=1).tolist()
    residuals = scene.marks.slots(changes, scene.hierarchy.index(scene.current))
    fixed_fields = {
        "word": scene.translate(scene.current),
        "scale": scene.scale_label(scene.scale_names.index(scene["scale"])),
        "tau": num(tau),
    }
    origin, subjects = sequence_note(scene), scene.slot_subjects(scene.hierarchy.index(scene.current))
    collapsed = scene.t.sentences(scene.collapse_note("fig-heat.collapsed"), scene.ticks_note())
    for pause, time, z_mod, dz, size in zip(pauses, times, modulated, residuals, sizes, strict=True):
        fields = {"pause": scene.pause_text(pause), "stretched": num(time), "size": num(size)}
        if math.isnan(pause):
            kind = "unknown"
        elif time > tau:
            kind = "caption"
        else:
            kind = "unchanged"
        largest = _largest_changes(dz)
        yield {
            "bars": {"z": z, "z_mod": z_mod, "dz": dz, "kept": np.minimum(z, z_mod)},
            "changes": {
                "x": np.maximum(z, z_mod)[largest].round(4),
                "y": largest,
                "subject": subjects[largest],
                "text": [f"{dz[at]:+.2f}".replace("-", "−") for at in largest],
            },
            "caption": t.sentences(origin, t(f"fig-pause.{kind}", **fields, **fixed_fields), collapsed),
        }


def _view_timeline(plots: FigurePlots) -> None:
    scene, t, palette = plots.scene, plots.t, plots.palette
    labels = position_labels(scene)
    timeline = plots.chart((-1, 40), (max(len(labels), 5) - 0.5, -0.5), name="timeline")
    timeline.names(
        "left",
        labels,
        size=12,
        picks=[f"position={k + 1}" for k in scene.window],
        subjects=scene.recalled_subjects,
    )
    timeline.axis("below", t("fig-pause.x"))
    timeline.heading(
        t("fig-pause.own" if scene.sequence_kind in ("own", "recorded") else "fig-pause.invented")
    )
    timeline.fit("x", "steps", timing="grow at once", total="length")
    row = {"y0": field("y", bk.Dodge(value=-0.5)), "y1": field("y", bk.Dodge(value=0.5))}
    timeline.draw("cursor", bk.HStrip(**row, fill_color=palette.ink, fill_alpha=0.07, line_color=None))
    timeline.draw("steps", bk.HStrip(**row, **solid(None)), ["label", "pause"], pick=True)
    timeline.as_backdrop()
    start, end = (expr(bk.CumSum(field="length", include_zero=zero)) for zero in (True, False))
    timeline.draw(
        "steps",
        bk.HBar(
            y="y",
            left=start,
            right=end,
            height=0.5,
            fill_color=palette.pause,
            fill_alpha=0.6,
            line_color=None,
        ),
    )
    timeline.text("steps", x=end, text_align="left", x_offset=12 * plots.zoom)
    timeline.knob("steps", x=end, y="y")
    timeline.draggable(x=timeline.track("latency", [0, CAP], decimals=1, length="length"))


def _view(plots: FigurePlots) -> None:
    _view_timeline(plots)
    _view_bars(plots)


def _view_bars(plots: FigurePlots) -> None:
    scene, t, palette = plots.scene, plots.t, plots.palette
    count = len(scene.slot_labels)
    bars = plots.chart((0, 1), (count - 0.5, -0.5 - count / 8))
    bars.names("left", scene.slot_labels, subjects=scene.slot_subjects())
    bars.when_compact(bars.axis("below", t("column.heat")), axis_label=None)
    bars.fit("x")
    heat = {"fill_color": palette.heat[2], "line_color": None}
    size = {"y": "y", "height": 0.74}
    tip = ["label", "z", "z_mod", "dz"]
    # Heat's colour covers what z and z_mod have in common, so the pause's shows only where one is longer.
    bars.draw(
        "bars",
        bk.HBar(right="z", fill_color=palette.pause, fill_alpha=0.3, line_color=None, **size),
        tip,
        ghost=False,
    )
    bars.draw("bars", bk.HBar(right="z_mod", fill_color=palette.pause, line_color=None, **size), tip)
    bars.draw("bars", bk.HBar(right="kept", **heat, **size), ghost=False)
    bars.draw("bars", bk.HBar(right="z", fill_color=None, line_color=palette.heat[4], **size), ghost=False)
    bars.text("changes", 11, palette.ink, text_align="left", x_offset=5)
    bars.thin_when_compact()
    bars.when_compact(bars.plot.y_range, end=-0.5 - count / 6.5)

    # The legend has ranges of its own, so that it stays put when the axes change.
    bars.plot.extra_x_ranges = {"key": bk.Range1d(0, 1)}
    bars.plot.extra_y_ranges = {"key": bk.Range1d(0, 1)}
    first_of_legend = len(bars.plot.renderers)
    legend = [
        [("▭ z", palette.heat[4], -105), ("▬ Δz > 0", palette.pause, -2)],
        [("▬ z_mod", palette.heat[3], -105), ("▭ Δz < 0", palette.pause, -2)],
    ]
    for row, entries in enumerate(legend):
        for text, colour, x_offset in entries:
            bars.symbol(1, 1, text, colour, x_offset=x_offset, y_offset=8 + 14 * row)
    for renderer in bars.plot.renderers[first_of_legend:]:
        renderer.update(x_range_name="key", y_range_name="key")


def _boxes(scene: Scene) -> list[PlotBox]:
    """Tall enough to name every bar."""
    height = max(graph_height(scene) - 20, len(scene.slot_labels) * _BAR_HEIGHT + _AXES_HEIGHT)
    return [PlotBox(height, least_width=250), PlotBox(height, share=1.2, least_width=270)]


PAUSE = FigureSpec(
    "pause",
    [_places, _timeline, _cursor, _heat_axis, _embeddings],
    _view,
    _boxes,
    controls=("sequence", "position", "latency", "scale"),
    drawn_for=("sequence", "window"),
    ghosts=("bars", "fit"),
    tile=(580, 270),
)
