"""Figures 17 to 20: the recalls themselves. No slider drives them, so they are drawn with HoloViews."""

from itertools import pairwise
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.summary import cluster_sizes, step_pauses

from ..scene import Scene
from ..text import num, power
from .base import Figure, Frame, Panel, follows
from .chart import Board, Chart, hover
from .layout import draw_labels, graph_chart, graph_height, node_columns
from .pauses import sequence_note

_LONGEST_PATH = 60


def _holoviews() -> Any:
    """Imported on first use, because it takes a second."""
    import holoviews as hv
    import holoviews.plotting.bokeh

    return hv


def _render(board: Board, layers: list[Any], name: str = "", **options: Any) -> Chart:
    """Render layers without HoloViews' axes and tools. Those with a label get a tooltip and go in the CSV."""
    hv = _holoviews()
    bare: dict[str, Any] = {
        "xaxis": None,
        "yaxis": None,
        "show_legend": False,
        "default_tools": [],
        "active_tools": [],
    }
    overlay = hv.Overlay([layer.opts(**bare, backend="bokeh") for layer in layers]).opts(
        **bare, **options, backend="bokeh"
    )
    plot = hv.render(overlay, backend="bokeh")
    plot.update(tools=[], left=[], below=[], center=[], width=None, height=None)
    for renderer in plot.renderers:
        data = renderer.data_source.data
        if "label" in data:
            tip = [
                key for key in ("label", "pause", "within", "switch", "size", "count", "share") if key in data
            ]
            renderer.data_source.tags = tip
            plot.add_tools(hover(board, [renderer], tip))
    return Chart(board, board.add(plot, name))


def _element(kind: Any, columns: dict[str, Any], keys: list[str], **style: Any) -> Any:
    """An element that passes all its columns on to Bokeh."""

    def keep_columns(plot: Any, element: Any) -> None:
        plot.handles["source"].data.update({name: list(values) for name, values in columns.items()})

    element = kind(
        {name: columns[name] for name in keys}, *((keys,) if len(keys) == 4 else (keys[:1], keys[1:]))
    )
    return element.opts(hooks=[keep_columns], **style, backend="bokeh")


def _bars(left: Any, right: Any, top: Any, colour: str, alpha: float = 0.85, **columns: Any) -> Any:
    box = {"x0": left, "y0": np.zeros(len(left)), "x1": right, "y1": top}
    return _element(
        _holoviews().Rectangles, box | columns, [*box], fill_color=colour, fill_alpha=alpha, line_color=None
    )


def _edges(pauses: np.ndarray) -> np.ndarray:
    low, high = (pauses.min(), pauses.max()) if pauses.size else (1, 1)
    return np.geomspace(min(low, 0.5) / 1.1, max(high, 20) * 1.1, 41 if pauses.size > 2000 else 25)


def _pause_axis(chart: Chart, side: str, label: str, edges: np.ndarray) -> None:
    powers = range(int(np.floor(np.log10(edges[0]))), int(np.log10(edges[-1])) + 1)
    thirds = {3 * 10.0**k: f"{3 * 10.0**k:g}" for k in powers if len(powers) <= 4}
    chart.axis(side, label, dict(sorted(({10.0**k: power(k) for k in powers} | thirds).items())))


def _histogram(
    board: Board, groups: list[tuple[str, np.ndarray, str]], edges: np.ndarray, name: str = ""
) -> Chart:
    layers, tallest = [], 0.01
    for label, pauses, colour in groups:
        counts = np.histogram(pauses, edges)[0]
        shares, centres = counts / max(len(pauses), 1), np.sqrt(edges[1:] * edges[:-1])
        columns = {"label": [label] * len(counts), "pause": centres, "count": counts, "share": shares}
        layers.append(_bars(edges[:-1], edges[1:], shares, colour, 0.55 if groups[1:] else 0.85, **columns))
        tallest = max(tallest, shares.max())
    chart = _render(board, layers, name, logx=True, xlim=(edges[0], edges[-1]), ylim=(0, 1.3 * tallest))
    _pause_axis(chart, "below", board.t("axis.pause"), edges)
    chart.axis("left", board.t("fig14.share"))
    return chart


def _origin(scene: Scene) -> str:
    return scene.t("data.invented") if scene.subject.own_recalls is None else ""


@follows()
def _distribution(scene: Scene) -> Frame:
    t, pauses = scene.t, scene.subject.recalls.known_pauses
    if not pauses.size:
        return {"caption": t("data.no_pauses")}
    median, p90 = map(num, np.percentile(pauses, [50, 90]))
    return {
        "caption": t.sentences(
            _origin(scene), t("fig17.caption", count=f"{len(pauses):,}", median=median, p90=p90)
        )
    }


def _view_distribution(board: Board) -> None:
    pauses = board.scene.subject.recalls.known_pauses
    chart = _histogram(board, [(board.t("fig17.all"), pauses, board.palette.category(0))], _edges(pauses))
    if pauses.size:
        p90 = float(np.percentile(pauses, 90))
        chart.draw({"x": [p90]}, bk.VSpan(x="x", line_color=board.palette.ink, line_dash="dashed"))
        mark = {
            "x": [p90],
            "y": [0.95 * chart.plot.y_range.end],
            "text": [f"δ₉₀ = {board.t('ui.seconds', value=num(p90))}"],
        }
        chart.text(mark, 12, board.palette.ink, text_align="right", x_offset=-5)


@follows()
def _switches(scene: Scene) -> Frame:
    t, steps = scene.t, step_pauses(scene.subject.recalls)
    if not (steps.within.size and steps.switch.size):
        return {"caption": t("fig18.none")}
    slowing = steps.participant_switch - steps.participant_within
    means = {"within": num(steps.within.mean()), "switch": num(steps.switch.mean())}
    caption = t(
        "fig18.caption", **means, slower=int((slowing > 0).sum()), both=int((~np.isnan(slowing)).sum())
    )
    return {"caption": t.sentences(_origin(scene), caption)}


def _view_switches(board: Board) -> None:
    t, palette, steps = board.t, board.palette, step_pauses(board.scene.subject.recalls)
    groups = [
        (t("fig18.within"), steps.within, palette.category(0)),
        (t("fig18.switch"), steps.switch, palette.category(3)),
    ]
    pooled = _histogram(board, groups, _edges(np.concatenate([steps.within, steps.switch])))
    pooled.heading(t("fig18.pooled"))
    pooled.key([(f"■ {label}", colour) for label, _, colour in groups], "top_right")

    both = ~np.isnan(steps.participant_within + steps.participant_switch)
    means = {"within": steps.participant_within[both], "switch": steps.participant_switch[both]}
    edges, hv = _edges(np.concatenate([*means.values()])), _holoviews()
    ends = (edges[0], edges[-1])
    diagonal = hv.Curve((ends, ends), "within", "switch").opts(
        color=palette.rule, line_width=1, backend="bokeh"
    )
    labelled = means | {"label": np.array(steps.participants)[both].tolist()}
    dots = _element(hv.Scatter, labelled, [*means], color=palette.scale(2), alpha=0.6, size=6)
    people = _render(board, [diagonal, dots], "participants", logx=True, logy=True, xlim=ends, ylim=ends)
    people.heading(t("fig18.people"))
    _pause_axis(people, "below", t("column.within"), edges)
    _pause_axis(people, "left", t("column.switch"), edges)


@follows()
def _clusters(scene: Scene) -> Frame:
    t, sizes = scene.t, cluster_sizes(scene.subject.recalls)
    caption = (
        t("fig19.caption", count=f"{len(sizes):,}", mean=num(sizes.mean())) if sizes.size else t("fig19.none")
    )
    return {"caption": t.sentences(_origin(scene), caption)}


def _view_clusters(board: Board) -> None:
    counts = np.bincount(cluster_sizes(board.scene.subject.recalls), minlength=5)[1:]
    sizes = np.arange(1, len(counts) + 1)
    columns: dict[str, Any] = {
        "label": [board.t("fig19.cluster")] * len(sizes),
        "size": sizes,
        "count": counts,
    }
    bars = _bars(sizes - 0.4, sizes + 0.4, counts, board.palette.category(4), **columns)
    chart = _render(board, [bars], xlim=(0.4, len(sizes) + 0.6), ylim=(0, 1.1 * max(counts.max(), 1)))
    chart.axis("below", board.t("column.size"), ticker=bk.BasicTicker(min_interval=1))
    chart.axis("left", board.t("column.count"))


@follows()
def _path(scene: Scene) -> Frame:
    t, groups = scene.t, scene.hierarchy.group_ids(1)[scene.hierarchy.indices(scene.recalled)]
    caption = t("fig20.caption", words=len(groups), switches=np.count_nonzero(np.diff(groups)))
    cut = t("fig20.cut", most=_LONGEST_PATH) * (len(groups) > _LONGEST_PATH)
    return {"caption": t.sentences(sequence_note(scene, whole=True), caption, cut)}


def _view_path(board: Board) -> None:
    scene, palette, hv = board.scene, board.palette, _holoviews()
    chart, layout = graph_chart(board)
    words, pauses = (
        scene.recalled[:_LONGEST_PATH],
        scene.subject.sequence(scene["sequence"])[1][:_LONGEST_PATH],
    )
    at = scene.units.of[scene.hierarchy.indices(words)]
    # Each step bows to one side, so as not to hide a step back, or seem to visit the nodes in between.
    points, along = (layout.x + 1j * layout.y)[at], np.linspace(0, 1, 16)
    arcs = [a + (b - a) * (along + 0.3j * along * (1 - along)) for a, b in pairwise(points)]
    columns = {
        "label": [f"{k} {scene.say(a)} → {scene.say(b)}" for k, (a, b) in enumerate(pairwise(words), 1)],
        "pause": pauses[:-1],
        "width": 1 + 1.6 * np.log1p(np.nan_to_num(pauses[:-1]).clip(0, 20)),
    }
    if arcs:
        path = hv.Path([(arc.real, arc.imag) for arc in arcs]).opts(
            color=palette.ink, alpha=0.45, backend="bokeh"
        )
        (drawn,) = hv.render(path, backend="bokeh").renderers
        chart.draw(
            dict(drawn.data_source.data) | columns, drawn.glyph.clone(line_width="width"), ["label", "pause"]
        )
    chart.dots(node_columns(scene), ["label"], layout.node, y="y")
    draw_labels(chart, layout, over_edges=True)
    visited, first = np.unique(at, return_index=True)
    order = {"x": layout.x[visited], "y": layout.y[visited], "text": [str(k + 1) for k in first]}
    chart.dots(order, size=layout.node + 4, y="y", fill_color=palette.ink, line_color=None)
    chart.text(order, 10 if layout.node > 7 else 8, palette.paper, bold=True)


DISTRIBUTION = Figure(17, [_distribution], _view_distribution, [Panel(270)], width="text", eager=False)
SWITCHES = Figure(18, [_switches], _view_switches, [Panel(310), Panel(310)], eager=False)
CLUSTERS = Figure(
    19, [_clusters], _view_clusters, lambda scene: [Panel(graph_height(scene))], width="half", eager=False
)
PATH = Figure(
    20,
    [_path],
    _view_path,
    lambda scene: [Panel(graph_height(scene))],
    controls=("sequence",),
    drawn_for=("sequence",),
    width="half",
    eager=False,
)
