"""Figure 9: a recall as a timeline, and what one pause does to one word's embedding."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from bokeh import models as bk
from bokeh.core.properties import expr, field

from trajlift_core.defaults import CAP

from ..drawing.chart import solid
from ..drawing.figure_plots import FigurePlots
from ..drawing.graph_layout import graph_height
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ..text import num


def position_labels(scene: Scene) -> list[str]:
    return [f"{k + 1} {scene.translate(scene.recalled[k])}" for k in scene.window]


def sequence_note(scene: Scene, *, whole: bool = False) -> str:
    """Where the sequence comes from, and how much of it is drawn."""
    t, window, count = scene.t, scene.window, len(scene.recalled)
    part = t("sequence.window", first=window[0] + 1, last=window[-1] + 1, count=count)
    return t.sentences(
        t(f"sequence.{scene.sequence_kind}", number=scene["sequence"]),
        part * (len(window) < count and not whole),
    )


@follows()
def _places(scene: Scene) -> Frame:
    steps = {
        "y": np.arange(len(scene.window)),
        "label": position_labels(scene),
        "pick": [f"position={k + 1}" for k in scene.window],
    }
    return {"steps": steps, "bars": {"y": np.arange(len(scene.slot_labels)), "label": scene.slot_labels}}


@follows("pauses")
def _timeline(scene: Scene) -> Frame:
    pauses = np.array(scene["pauses"])[scene.window]
    texts = ["?" if math.isnan(pause) else scene.t("ui.seconds", value=f"{pause:.3g}") for pause in pauses]
    return {"steps": {"pause": pauses, "length": np.nan_to_num(pauses), "text": texts}}


@follows("position")
def _cursor(scene: Scene) -> Frame:
    return {"cursor": {"y": [scene["position"] - 1 - scene.window[0]]}}


def _heats(scene: Scene, pauses: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """The chosen scale's time and then each pause's, with the current word's bars at those times."""
    s, word = scene.scale_names.index(scene["scale"]), scene.hierarchy.index(scene.current)
    times = np.append(scene.scale_times[s], scene.lift.times(pauses)[:, s])
    return times, scene.marks.slots(scene.diffusion.heat([scene.current] * len(times), times), word)


@follows("rho", "r", "p90", "position", "scale")
def _room(scene: Scene) -> Frame:
    """For any pause, so that the axis holds still, and for the numbers beside the bars."""
    longest = _heats(scene, [1, 3, 8, CAP])[1].max()
    return {"fit": {"ends": [0, 1.22 ** math.ceil(1 + math.log(longest, 1.22))]}}


@follows_in_batches("rho", "r", "p90", "position", "latency", "scale", over="latency")
def _embeddings(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
    t, word, ((tau, *times), (z, *modulated)) = scene.t, scene.translate(scene.current), _heats(scene, pauses)
    changes = scene.diffusion.change([scene.current] * len(times), tau, times)
    sizes = np.linalg.norm(changes, axis=1).tolist()
    residuals = scene.marks.slots(changes, scene.hierarchy.index(scene.current))
    fixed = {
        "word": word,
        "scale": scene.scale_label(scene.scale_names.index(scene["scale"])),
        "tau": num(tau),
    }
    before, after = sequence_note(scene), scene.collapse_note("fig3.collapsed")
    for pause, time, z_mod, dz, size in zip(pauses, times, modulated, residuals, sizes, strict=True):
        told = {"pause": scene.pause_text(pause), "stretched": num(time), "size": num(size)}
        kind = "unknown" if math.isnan(pause) else "caption" if time > tau else "unchanged"
        ninth = np.sort(abs(dz))[-9] if len(dz) > 8 else 0
        largest = np.flatnonzero(
            abs(dz) > max(ninth + 1e-9, 5e-3)
        )  # equal bars all get a number, or none does
        yield {
            "bars": {"z": z, "z_mod": z_mod, "dz": dz, "kept": np.minimum(z, z_mod)},
            "changes": {
                "x": np.maximum(z, z_mod)[largest].round(4),
                "y": largest,
                "text": [f"{dz[at]:+.2f}".replace("-", "−") for at in largest],
            },
            "caption": t.sentences(before, t(f"fig9.{kind}", **told, **fixed), after),
        }


def _view_timeline(plots: FigurePlots) -> None:
    scene, t, palette = plots.scene, plots.t, plots.palette
    labels = position_labels(scene)
    line = plots.chart((-1, 40), (max(len(labels), 5) - 0.5, -0.5), name="timeline")
    line.names("left", labels, size=12, picks=[f"position={k + 1}" for k in scene.window])
    line.axis("below", t("fig9.x"))
    line.heading(t("fig9.own" if scene.sequence_kind in ("own", "recorded") else "fig9.invented"))
    line.fit("x", "steps", timing="grow at once", total="length")
    row = {"y0": field("y", bk.Dodge(value=-0.5)), "y1": field("y", bk.Dodge(value=0.5))}
    line.draw("cursor", bk.HStrip(**row, fill_color=palette.ink, fill_alpha=0.07, line_color=None))
    line.draw("steps", bk.HStrip(**row, **solid(None)), ["label", "pause"], pick=True)
    start, end = (expr(bk.CumSum(field="length", include_zero=zero)) for zero in (True, False))
    line.draw(
        "steps",
        bk.HBar(
            y="y",
            left=start,
            right=end,
            height=0.5,
            fill_color=palette.muted,
            fill_alpha=0.45,
            line_color=None,
        ),
    )
    line.text("steps", x=end, text_align="left", x_offset=12 * plots.zoom)
    line.knob("steps", x=end, y="y")
    line.draggable(x=line.track("latency", [0, CAP], decimals=1, length="length"))


def _view(plots: FigurePlots) -> None:
    _view_timeline(plots)
    scene, t, palette, count = plots.scene, plots.t, plots.palette, len(plots.scene.slot_labels)
    bars = plots.chart((0, 1), (count - 0.5, -0.5 - count / 12))
    bars.names("left", scene.slot_labels)
    bars.axis("below", t("column.heat"))
    bars.fit("x")
    gain, loss, grey = palette.heat[3], palette.diverging[0], {"fill_color": palette.rule, "line_color": None}
    size, tip = {"y": "y", "height": 0.74}, ["label", "z", "z_mod", "dz"]
    bars.draw(
        "bars",
        bk.HBar(right="z", fill_color=loss, fill_alpha=0.45, line_color=None, **size),
        tip,
        ghost=False,
    )
    bars.draw("bars", bk.HBar(right="z_mod", fill_color=gain, line_color=None, **size), tip)
    bars.draw("bars", bk.HBar(right="kept", **grey, **size), ghost=False)
    bars.draw("bars", bk.HBar(right="z", fill_color=None, line_color=palette.ink, **size), ghost=False)
    bars.text("changes", 11, palette.ink, text_align="left", x_offset=5)

    bars.plot.extra_x_ranges, marks = {"key": bk.Range1d(0, 1)}, len(bars.plot.renderers)
    keys = (("▭ z", palette.ink), ("▬ z_mod", palette.muted), ("▬ Δz > 0", gain), ("▬ Δz < 0", loss))
    for x, (text, colour) in zip((0.13, 0.33, 0.7, 0.99), keys, strict=True):
        bars.symbol(x, -0.5 - count / 22, text, colour)
    for renderer in bars.plot.renderers[marks:]:
        renderer.x_range_name = "key"


PAUSE = FigureSpec(
    "pause",
    [_places, _timeline, _cursor, _room, _embeddings],
    _view,
    lambda scene: [PlotBox(graph_height(scene) - 20), PlotBox(graph_height(scene) - 20, 0, 1.2)],
    controls=("sequence", "position", "latency", "scale"),
    drawn_for=("sequence", "window"),
    ghosts=("bars", "fit"),
)
