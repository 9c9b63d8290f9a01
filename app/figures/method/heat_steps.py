"""Figure 28, "heat-steps": heat on two or four words, moved on by one small step of time after another.

A step of size h turns the heats z into z − hLz. The three plots show the graph with what the next step will
move, the sum that gives one word's entry of Lz, and the steps beside the exact curve. A place in the graph is
held as the complex number x + iy.
"""

from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.common.arrays import Floats

from ...drawing.arrows import SEGMENT_ENDS, SEGMENTS_PER_ARROW, arrow_columns
from ...drawing.axes import UNIT_TICKS
from ...drawing.figure_plots import FigurePlots
from ...drawing.glow import heat_colour
from ...drawing.scene import Scene
from ...drawing.small_graph import heated_index, heats_by_step, small_graph, word_names, written
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...state.heat_steps import SIZES, STEP_SIZES
from ...text import num

_PLACES = {
    "two": np.array([0.18 + 0.5j, 0.82 + 0.5j]),
    "four": np.array([0.18 + 0.2j, 0.82 + 0.2j, 0.18 + 0.8j, 0.82 + 0.8j]),
}
_NODE_SIZE = 46  # pixels
_ARROW_GAP = 0.12  # between the centre of a word and the end of an arrow
_LEAST_ARROW = 5e-4  # an amount of heat that would be written as 0.000 has no arrow
_LAST_TIME = 3.0
_CURVE_TIMES = np.linspace(0, _LAST_TIME, 61)
_TABLE_COLUMNS = {"entry": 0.5, "heat": 0.75, "product": 1.0}  # where each column of numbers ends
_HEIGHT = 270


@follows("rho", "small_graph")
def _edges(scene: Scene) -> Frame:
    places = _PLACES[scene["small_graph"]]
    first, second = np.triu_indices(len(places), 1)
    weights = small_graph(scene).diffusion.weights()[first, second]
    ends = {"x0": places[first].real, "y0": places[first].imag}
    ends |= {"x1": places[second].real, "y1": places[second].imag}
    return {"edges": ends | {"weight": weights, "width": (1 + 9 * weights) * scene.zoom}}


@follows("small_graph")
def _words(scene: Scene) -> Frame:
    """The words of the graph, and the rows of the table. The lower two words have their names below them."""
    places, names = _PLACES[scene["small_graph"]], word_names(scene)
    name_gap = (_NODE_SIZE / 2 + 11) * scene.zoom
    picks = [f"heated={word}\nsteps_taken=0" for word in SIZES[scene["small_graph"]].words]
    words = {"x": places.real, "y": places.imag, "label": names, "pick": picks}
    return {
        "words": words,
        "names": words | {"name_offset": np.where(places.imag > 0.5, name_gap, -name_gap)},
        "row": {"y": 1 + np.arange(len(names)), "label": names},
        "rule": {"y": [len(names) + 0.55]},
    }


def _flows(scene: Scene, heats: Floats) -> Frame:
    """An arrow along each edge, with the heat that the next step moves from its hotter word to its colder."""
    places, names = _PLACES[scene["small_graph"]], word_names(scene)
    moved = -STEP_SIZES[scene["step_size"]] * small_graph(scene).laplacian * (heats[:, None] - heats)
    hotter, colder = np.nonzero(moved >= _LEAST_ARROW)
    amounts, along = moved[hotter, colder], places[colder] - places[hotter]
    gaps = _ARROW_GAP * along / abs(along)
    widths = (1 + 8 * np.sqrt(amounts)).round(1) * scene.zoom
    # The two diagonals cross in the middle, so their numbers stand nearer to the start.
    labels_at = places[hotter] + np.where((along.real != 0) & (along.imag != 0), 0.32, 0.5) * along
    return {
        "arrows": arrow_columns(places[hotter] + gaps, places[colder] - gaps, 0.05)
        | {"width": np.repeat(widths, SEGMENTS_PER_ARROW)},
        "flows": {
            "x": labels_at.real,
            "y": labels_at.imag,
            "moved": amounts,
            "text": [*map(written, amounts)],
            "label": [f"{names[start]} → {names[end]}" for start, end in zip(hotter, colder, strict=True)],
        },
    }


@follows("rho", "small_graph", "heated", "step_size", "steps_taken")
def _present_step(scene: Scene) -> Frame:
    """The heats after the steps taken so far, and what the next step does to the heated word."""
    t, heated, steps = scene.t, heated_index(scene), scene["steps_taken"]
    h = STEP_SIZES[scene["step_size"]]
    history = heats_by_step(scene, heated, steps + 1)
    heats, row = history[steps], small_graph(scene).laplacian[heated]
    numbers = {"entry": row, "heat": heats, "product": row * heats}
    fields = {
        "word": word_names(scene)[heated],
        "h": num(h),
        "now": written(heats[heated]),
        "excess": written(row @ heats),
        "next": written(history[-1, heated]),
    }
    absent = ""
    if scene["heated"] not in small_graph(scene).words:
        absent = t("fig-heat-steps.absent", absent=t.words.get(scene["heated"], scene["heated"]), **fields)
    state = t("fig-heat-steps.after_steps" if steps else "fig-heat-steps.at_start", steps=steps, **fields)
    count = len(heats)
    return (
        _flows(scene, heats)
        | {
            "words": {
                "heat": heats,
                "warmth": 0.42 * np.sqrt(heats),  # the hot end of the colour scale would hide the numbers
                "text": [*map(written, heats)],
            },
            "row": numbers | {f"{name}_text": [*map(written, values)] for name, values in numbers.items()},
            "heading": {"text": [t("fig-heat-steps.row", **fields)]},
            "sums": {
                "y": [count + 1.1, count + 2.3],
                "text": [t("fig-heat-steps.sum", **fields), t("fig-heat-steps.next", **fields)],
            },
            "taken": {"time": h * np.arange(steps + 1), "heat": history[:-1, heated]},
            "caption": t.sentences(absent, state, t("fig-heat-steps.caption", **fields)),
        }
    )


@follows("rho", "small_graph", "step_size")
def _curves(scene: Scene) -> Frame:
    """The heated word's own heat over time, exactly and by steps. It is the same for every word."""
    graph, h = small_graph(scene), STEP_SIZES[scene["step_size"]]
    exact = graph.diffusion.heat(graph.words[:1] * len(_CURVE_TIMES), _CURVE_TIMES)[:, 0]
    stepped = heats_by_step(scene, 0, round(_LAST_TIME / h))[:, 0]
    return {
        "exact": {"tau": _CURVE_TIMES, "heat": exact},
        "stepped": {"tau": h * np.arange(len(stepped)), "heat": stepped},
    }


@follows("rho", "tau", "small_graph", "step_size")
def _at_tau(scene: Scene) -> Frame:
    """Both results at the page's τ. Unless whole steps end there, the last step is a shorter one."""
    graph, h = small_graph(scene), STEP_SIZES[scene["step_size"]]
    steps, rest = divmod(scene.tau, h)
    identity = np.eye(len(graph.words))
    whole_steps = np.linalg.matrix_power(identity - h * graph.laplacian, min(int(steps), 10**9))
    stepped = ((identity - rest * graph.laplacian) @ whole_steps)[0, 0]
    exact = graph.diffusion.heat(graph.words[:1], scene.tau)[0, 0]
    return {
        "now": {"x": [min(scene.tau, _LAST_TIME)]},
        "results": {
            "y": [0.92, 0.83, 0.74],
            "colour": [scene.palette.muted, scene.palette.heat[3], scene.palette.ink],
            "text": [
                scene.t("fig-heat-steps.at_tau", tau=num(scene.tau)),
                scene.t("fig-heat-steps.exact", value=f"{exact:.3f}"),
                scene.t("fig-heat-steps.stepped", value=f"{stepped:.3f}"),
            ],
        },
    }


def _view_graph(plots: FigurePlots) -> None:
    palette = plots.palette
    chart = plots.chart((0, 1), (1, 0))
    chart.heading(plots.t("fig-heat-steps.graph"))
    chart.draw("edges", bk.Segment(**SEGMENT_ENDS, line_color=palette.rule, line_width="width"), ["weight"])
    chart.draw(
        "arrows", bk.Segment(**SEGMENT_ENDS, line_color=palette.heat[3], line_width="width", line_cap="round")
    )
    paper: dict[str, Any] = {"background_fill_color": palette.paper, "padding": 2, "border_radius": 3}
    chart.text("flows", 12, palette.ink, **paper)
    chart.numbers("flows", "label", "moved")
    colours: dict[str, Any] = {"fill_color": heat_colour(chart), "line_color": palette.muted}
    chart.dots("words", ["label", "heat"], _NODE_SIZE, pick=True, y="y", **colours)
    chart.text("words", 12, palette.ink, bold=True)
    chart.text("names", 13, palette.ink, pick=True, text="label", y_offset="name_offset")


def _view_table(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    chart = plots.chart((-0.02, 1.02), (6.9, -1.5), name="row")
    chart.text("heading", 12, palette.ink, x=0, y=-1.1, text_align="left")
    chart.text("row", 13, palette.ink, x=0, text="label", text_align="left")
    for name, right in _TABLE_COLUMNS.items():
        chart.text({"text": [t(f"fig-heat-steps.column_{name}")]}, 12, x=right, y=0, text_align="right")
        chart.text("row", 13, palette.ink, x=right, text=f"{name}_text", text_align="right")
    chart.numbers("row", "label", *_TABLE_COLUMNS)
    chart.draw({"y": [0.45]}, bk.Segment(x0=0, x1=1, y0="y", y1="y", line_color=palette.rule))
    chart.draw("rule", bk.Segment(x0=0, x1=1, y0="y", y1="y", line_color=palette.ink))
    chart.text("sums", 13, palette.ink, x=1, text_align="right")


def _view_curves(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    chart = plots.chart((-0.08, _LAST_TIME + 0.1), (-0.05, 1.05), name="curve")
    chart.axis("below", t("fig-heat-steps.x"), {time: str(time) for time in range(int(_LAST_TIME) + 1)})
    chart.axis("left", t("fig-heat-steps.y"), UNIT_TICKS)
    chart.line("exact", palette.heat[3], ["tau", "heat"], 3, x="tau", y="heat")
    chart.line("stepped", palette.ink, ["tau", "heat"], 1.2, x="tau", y="heat")
    chart.dots("taken", size=7, x="time", y="heat", fill_color=palette.ink)
    chart.draw("now", bk.Segment(x0="x", x1="x", y0=0, y1=0.66, line_color=palette.muted))
    chart.text("results", 12, "colour", x=_LAST_TIME, text_align="right")
    chart.knob("now", x="x", y=0)
    chart.draggable(x=chart.track("tau", [0, _LAST_TIME], decimals=2))


def _view(plots: FigurePlots) -> None:
    _view_graph(plots)
    _view_table(plots)
    _view_curves(plots)


HEAT_STEPS = FigureSpec(
    "heat-steps",
    [_edges, _words, _present_step, _curves, _at_tau],
    _view,
    [PlotBox(_HEIGHT, share=width, least_width=width) for width in (200, 255, 215)],
    controls=("steps_taken", "small_graph", "heated", "step_size"),
    draws="small graph",
)
