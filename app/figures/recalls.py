"""Figures 17 to 19: the recalls themselves, as HoloViews data sets that are grouped and overlaid."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from bokeh import models as bk

from trajlift_core.summary import StepPauses, cluster_sizes, step_pauses

from ..drawing.chart import Board, Chart
from ..drawing.holoviews_plots import holoviews, plot
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..text import Count, num, power


def _edges(pauses: np.ndarray) -> np.ndarray:
    low, high = (pauses.min(), pauses.max()) if pauses.size else (1, 1)
    return np.geomspace(min(low, 0.5) / 1.1, max(high, 20) * 1.1, 41 if pauses.size > 2000 else 25)


def _ticks(edges: np.ndarray) -> list[tuple[float, str]]:
    powers = range(int(np.floor(np.log10(edges[0]))), int(np.log10(edges[-1])) + 1)
    thirds = {3 * 10.0**k: f"{3 * 10.0**k:g}" for k in powers if len(powers) <= 4}
    return sorted(({10.0**k: power(k) for k in powers} | thirds).items())


def _histograms(board: Board, groups: Mapping[str, np.ndarray], colours: list[str]) -> Chart:
    """The shares of each group's pauses, overlaid."""
    hv, pauses = holoviews(), np.concatenate([*groups.values()])
    edges, labels = _edges(pauses), np.repeat([*groups], [len(own) for own in groups.values()])
    steps = hv.Dataset({"label": labels, "pause": pauses}, "label", "pause", datatype=["dataframe"])
    grouped = dict(steps.groupby("label").items())
    layers, tallest = {}, 0.01
    for label, colour in zip(groups, colours, strict=True):
        counts = np.histogram(grouped[label]["pause"] if label in grouped else [], edges)[0]
        shares = counts / max(counts.sum(), 1)
        columns = {"bin": edges, "share": shares, "count": counts, "pause": np.sqrt(edges[1:] * edges[:-1])}
        layers[label] = hv.Histogram(columns, kdims="bin", vdims=["share", "count", "pause"]).opts(
            fill_color=colour, fill_alpha=0.55 if colours[1:] else 0.85, line_color=None, backend="bokeh"
        )
        tallest = max(tallest, shares.max())
    return plot(
        board,
        hv.NdOverlay(layers, "label", sort=False),
        ["label", "pause", "count", "share"],
        logx=True,
        xlim=(edges[0], edges[-1]),
        ylim=(0, 1.3 * tallest),
        xticks=_ticks(edges),
        xlabel=board.t("axis.pause"),
        ylabel=board.t("fig14.share"),
        show_legend=len(groups) > 1,
    )


def _origin(scene: Scene) -> str:
    return scene.t("origin.invented") if scene.dataset.own_recalls is None else ""


@follows()
def _distribution(scene: Scene) -> Frame:
    t, pauses = scene.t, scene.dataset.recalls.known_pauses
    if not pauses.size:
        return {"caption": t("origin.no_pauses")}
    median, p90 = map(num, np.percentile(pauses, [50, 90]))
    return {
        "caption": t.sentences(
            _origin(scene), t("fig17.caption", count=Count(len(pauses)), median=median, p90=p90)
        )
    }


def _view_distribution(board: Board) -> None:
    pauses = board.scene.dataset.recalls.known_pauses
    chart = _histograms(board, {board.t("fig17.all"): pauses}, [board.palette.category(0)])
    if pauses.size:
        p90 = float(np.percentile(pauses, 90))
        line = bk.VSpan(x="pause", line_color=board.palette.ink, line_dash="dashed")
        chart.draw({"label": ["δ₉₀"], "pause": [p90]}, line, ["label", "pause"])
        chart.plot.renderers[-1].data_source.name = "p90"
        mark = {
            "x": [p90],
            "y": [0.95 * chart.plot.y_range.end],
            "text": [f"δ₉₀ = {board.t('ui.seconds', value=num(p90))}"],
        }
        chart.text(mark, 12, board.palette.ink, text_align="right", x_offset=-5)


def _steps(scene: Scene) -> StepPauses:
    return step_pauses(scene.dataset.recalls, participant=scene.dataset.participant)


@follows()
def _switches(scene: Scene) -> Frame:
    t, steps = scene.t, _steps(scene)
    if not (steps.within.size and steps.switch.size):
        return {"caption": t("fig18.none")}
    slowing = steps.participant_switch - steps.participant_within
    means = {"within": num(steps.within.mean()), "switch": num(steps.switch.mean())}
    caption = t(
        "fig18.caption", **means, slower=int((slowing > 0).sum()), both=Count((~np.isnan(slowing)).sum())
    )
    column = scene.dataset.participant or next(iter(scene.dataset.recalls.id_columns), "")
    who = t("fig18.who", column=column) if column else t("fig18.one")
    return {"caption": t.sentences(_origin(scene), caption, who)}


def _view_switches(board: Board) -> None:
    t, palette, steps = board.t, board.palette, _steps(board.scene)
    groups = {t("fig18.within"): steps.within, t("fig18.switch"): steps.switch}
    _histograms(board, groups, [palette.category(0), palette.category(3)]).heading(t("fig18.pooled"))

    hv, both = holoviews(), ~np.isnan(steps.participant_within + steps.participant_switch)
    means = {"within": steps.participant_within[both], "switch": steps.participant_switch[both]}
    edges = _edges(np.concatenate([*means.values()]))
    ends = (edges[0], edges[-1])
    labels = np.array(steps.participants, object)[both]
    if board.scene["anonymous"]:  # their order in the file would name them too
        order = np.lexsort([*means.values()])
        means, labels[:] = {name: values[order] for name, values in means.items()}, t("fig18.someone")
    people = hv.Points(means | {"label": labels}, [*means], "label")
    diagonal = hv.Curve((ends, ends)).opts(color=palette.rule, line_width=1, backend="bokeh")
    plot(
        board,
        diagonal * people.opts(color=palette.scale(2), alpha=0.6, size=6, backend="bokeh"),
        ["label", "within", "switch"],
        series="participants",
        name="participants",
        **{f"log{axis}": True for axis in "xy"},
        **{f"{axis}lim": ends for axis in "xy"},
        **{f"{axis}ticks": _ticks(edges) for axis in "xy"},
        xlabel=t("column.within"),
        ylabel=t("column.switch"),
    ).heading(t("fig18.people"))


@follows()
def _clusters(scene: Scene) -> Frame:
    t, sizes = scene.t, cluster_sizes(scene.dataset.recalls)
    caption = (
        t("fig19.caption", count=Count(len(sizes)), mean=num(sizes.mean())) if sizes.size else t("fig19.none")
    )
    return {"caption": t.sentences(_origin(scene), caption)}


def _view_clusters(board: Board) -> None:
    t, counts = board.t, np.bincount(cluster_sizes(board.scene.dataset.recalls), minlength=5)[1:]
    columns = {
        "size": np.arange(len(counts)) + 1,
        "count": counts,
        "label": [t("fig19.cluster")] * len(counts),
    }
    bars = holoviews().Bars(columns, "size", ["count", "label"])
    chart = plot(
        board,
        bars.opts(color=board.palette.category(4), line_color=None, backend="bokeh"),
        ["label", "size", "count"],
        series="clusters",
        xlim=(0.4, len(counts) + 0.6),
        ylim=(0, 1.1 * max(counts.max(), 1)),
        xlabel=t("column.size"),
        ylabel=t("column.count"),
    )
    chart.plot.xaxis.ticker = bk.BasicTicker(min_interval=1)


_of_recalls = partial(FigureSpec, eager=False, draws="recalls", pages=("data",))
DISTRIBUTION = _of_recalls(17, [_distribution], _view_distribution, [PlotBox(270)], width="text")
SWITCHES = _of_recalls(
    18, [_switches], _view_switches, [PlotBox(310), PlotBox(310)], drawn_for=("anonymous",)
)
CLUSTERS = _of_recalls(19, [_clusters], _view_clusters, [PlotBox(380)], width="half")
