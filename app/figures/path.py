"""Figure 20, "path": a recall as a path through its categories. A longer pause is a thicker step."""

from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.defaults import CAP

from ..drawing.chart import UPRIGHT
from ..drawing.figure_plots import FigurePlots
from ..drawing.holoviews_plots import holoviews, plot
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from .pauses import sequence_note

_LONGEST_PATH, _MOST_HORIZONTAL_NAMES = 60, 4


def _categories(scene: Scene) -> np.ndarray:
    """The category of each recalled word."""
    return scene.hierarchy.group_ids(1)[scene.hierarchy.indices(scene.recalled)]


@follows()
def _caption(scene: Scene) -> Frame:
    t = scene.t
    categories = _categories(scene)
    caption = t("fig20.caption", words=len(categories), switches=np.count_nonzero(np.diff(categories)))
    cut = t("fig20.cut", most=_LONGEST_PATH) if len(categories) > _LONGEST_PATH else ""
    return {"caption": t.sentences(sequence_note(scene, whole=True), caption, cut)}


def _view(plots: FigurePlots) -> None:
    """The words run down the page, and the categories across, in the order of their first visit."""
    scene, palette = plots.scene, plots.palette
    hv = holoviews()
    words = [scene.translate(word) for word in scene.recalled[:_LONGEST_PATH]]
    categories = _categories(scene)[:_LONGEST_PATH]
    _, pauses = scene.dataset.sequence(scene["sequence"])
    lanes = list(dict.fromkeys(categories.tolist()))  # the category of each column
    x = [lanes.index(category) for category in categories]
    names = [scene.translate(scene.dataset.names(1)[category]) for category in lanes]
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
    axis.major_label_orientation = "horizontal" if len(lanes) <= _MOST_HORIZONTAL_NAMES else UPRIGHT
    if len(scene.dataset.names(1)) <= len(palette.categories):
        colours = [palette.category(category) for category in lanes]
    else:  # the categories' own colours repeat, so two lanes could look alike
        colours = [palette.category(lane) for lane in range(len(lanes))]
    stripes = {"x0": np.arange(len(lanes)) - 0.42, "x1": np.arange(len(lanes)) + 0.42, "colour": colours}
    chart.draw(stripes, bk.VStrip(x0="x0", x1="x1", fill_color="colour", fill_alpha=0.12, line_color=None))
    labels = [f"{word} · {names[lane]}" for word, lane in zip(words, x, strict=True)]
    dots = {"x": x, "y": np.arange(len(x)), "label": labels, "colour": [colours[lane] for lane in x]}
    chart.dots(dots, ["label"], 11, y="y")
    chart.plot.renderers[-1].level = "glyph"  # over the path


PATH = FigureSpec(
    "path",
    [_caption],
    _view,
    lambda scene: [PlotBox(max(380, 110 + 14 * len(scene.recalled[:_LONGEST_PATH])))],
    controls=("sequence",),
    drawn_for=("sequence",),
    width="half",
    eager=False,
    pages=("data",),
)
