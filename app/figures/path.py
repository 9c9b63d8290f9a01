"""Figure 20: a recall as a path through the categories that it touches."""

from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.defaults import CAP

from ..drawing.figure_plots import FigurePlots
from ..drawing.holoviews_plots import holoviews, plot
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from .pauses import sequence_note

_LONGEST_PATH, _MOST_LEVEL_NAMES = 60, 4


def _categories(scene: Scene) -> np.ndarray:
    return scene.hierarchy.group_ids(1)[scene.hierarchy.indices(scene.recalled)]


@follows()
def _path(scene: Scene) -> Frame:
    t, groups = scene.t, _categories(scene)
    caption = t("fig20.caption", words=len(groups), switches=np.count_nonzero(np.diff(groups)))
    cut = t("fig20.cut", most=_LONGEST_PATH) * (len(groups) > _LONGEST_PATH)
    return {"caption": t.sentences(sequence_note(scene, whole=True), caption, cut)}


def _view(plots: FigurePlots) -> None:
    """The words run down the page, and the categories across, in the order of their first visit."""
    scene, palette, hv = plots.scene, plots.palette, holoviews()
    words, groups = (
        [*map(scene.translate, scene.recalled[:_LONGEST_PATH])],
        _categories(scene)[:_LONGEST_PATH],
    )
    pauses, lanes = scene.dataset.sequence(scene["sequence"])[1], [*dict.fromkeys(groups.tolist())]
    x, names = (
        [lanes.index(group) for group in groups],
        [scene.translate(scene.dataset.names(1)[g]) for g in lanes],
    )
    steps = [
        {
            "x": x[k : k + 2],
            "y": [k, k + 1],
            "label": f"{k + 1} {words[k]} → {words[k + 1]}",
            "pause": pauses[k],
            "width": 1 + 2 * np.log1p(min(np.nan_to_num(pauses[k]), CAP)),
        }
        for k in range(len(words) - 1)
    ]
    path = hv.Contours(steps, vdims=["label", "pause", "width"])
    path.opts(color=palette.ink, line_alpha=0.45, line_width="width", backend="bokeh")
    limits: dict[str, Any] = {
        "xlim": (-0.5, len(lanes) - 0.5),
        "ylim": (-0.6, max(len(words), 4) - 0.4),
        "invert_yaxis": True,
    }
    chart = plot(plots, path, ["label", "pause"], series="steps", xaxis=None, yaxis=None, **limits)
    chart.names("left", [f"{k} {word}" for k, word in enumerate(words, 1)], size=11)
    axis = chart.names("above", names, size=11)
    axis.major_label_orientation = "horizontal" if len(lanes) <= _MOST_LEVEL_NAMES else 1.5707
    colours = [
        palette.category(group if len(scene.dataset.names(1)) <= 8 else k) for k, group in enumerate(lanes)
    ]
    stripes = {"x0": np.arange(len(lanes)) - 0.42, "x1": np.arange(len(lanes)) + 0.42, "colour": colours}
    chart.draw(stripes, bk.VStrip(x0="x0", x1="x1", fill_color="colour", fill_alpha=0.12, line_color=None))
    labels = [f"{word} · {names[lane]}" for word, lane in zip(words, x, strict=True)]
    dots = {"x": x, "y": np.arange(len(x)), "label": labels, "colour": [colours[lane] for lane in x]}
    chart.dots(dots, ["label"], 11, y="y")
    chart.plot.renderers[-1].level = "glyph"


PATH = FigureSpec(
    "path",
    [_path],
    _view,
    lambda scene: [PlotBox(max(380, 110 + 14 * len(scene.recalled[:_LONGEST_PATH])))],
    controls=("sequence",),
    drawn_for=("sequence",),
    width="half",
    eager=False,
    pages=("data",),
)
