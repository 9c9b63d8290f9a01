"""Figures 17 to 19: the recalls themselves, as HoloViews data sets that are grouped and overlaid."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from bokeh import models as bk

import trajlift_core as tl
from trajlift_core.analysis.comparison import split
from trajlift_core.analysis.summary import StepPauses, cluster_sizes, step_pauses

from ..drawing.chart import Chart
from ..drawing.figure_plots import FigurePlots
from ..drawing.holoviews_plots import holoviews, plot
from ..drawing.scene import Scene, cached_by
from ..drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows
from ..text import Count, clip, num, power

_APART = (0, 3, 4, 5, 2, 1, 6, 7)  # the palette's colours, the most distinct first


def _edges(pauses: np.ndarray, *, fine: bool) -> np.ndarray:
    low, high = (pauses.min(), pauses.max()) if pauses.size else (1, 1)
    return np.geomspace(min(low, 0.5) / 1.1, max(high, 20) * 1.1, 41 if fine else 25)


def _ticks(edges: np.ndarray) -> list[tuple[float, str]]:
    powers = range(int(np.floor(np.log10(edges[0]))), int(np.log10(edges[-1])) + 1)
    thirds = {3 * 10.0**k: f"{3 * 10.0**k:g}" for k in powers if len(powers) <= 4}
    return sorted(({10.0**k: power(k) for k in powers} | thirds).items())


def _groups(scene: Scene) -> dict[str, tl.Recalls]:
    """The recalls by the label of each group. With no comparison there is one, without a label."""
    groups = _split(scene) if scene["by"] else {"": scene.dataset.recalls}
    if scene["anonymous"] and scene["by"] and _names_people(scene):
        return {f"{scene.t('fig18.someone')} {at}": own for at, own in enumerate(groups.values(), start=1)}
    return {name or (scene.t("fig17.empty") if scene["by"] else ""): own for name, own in groups.items()}


def _names_people(scene: Scene) -> bool:
    return all(len(own.participants(scene.dataset.participant)[0]) == 1 for own in _split(scene).values())


_split = cached_by("by")(lambda scene: split(scene.dataset.recalls, scene["by"]))


def _colours(plots: FigurePlots) -> dict[str, str]:
    return {name: plots.palette.category(at) for name, at in zip(_groups(plots.scene), _APART, strict=False)}


def _key(chart: Chart, colours: Mapping[str, str], corner: str = "top_right") -> None:
    chart.key([(clip(name), colour) for name, colour in colours.items()], corner)


def _histograms(plots: FigurePlots, series: Mapping[str, tuple[np.ndarray, dict[str, Any]]]) -> Chart:
    """The shares of each series' pauses on the same bins: as bars, or as outlines if groups are compared."""
    hv, pauses = holoviews(), np.concatenate([own for own, _ in series.values()])
    sizes = [len(own) for own, _ in series.values()]
    edges = _edges(pauses, fine=(min if plots.scene["by"] else sum)(sizes) > 2000)
    labels = np.repeat([*series], sizes)
    steps = hv.Dataset({"label": labels, "pause": pauses}, "label", "pause", datatype=["dataframe"])
    grouped, middles = dict(steps.groupby("label").items()), np.sqrt(edges[1:] * edges[:-1])
    layers, tallest = {}, 0.01
    for label, (_, style) in series.items():
        counts = np.histogram(grouped[label]["pause"] if label in grouped else [], edges)[0]
        shares = counts / max(counts.sum(), 1)
        columns = {"share": shares, "count": counts, "pause": middles}
        if plots.scene["by"]:
            layer = hv.Curve(columns, "pause", ["share", "count"]).opts(
                line_width=2 * plots.zoom, **style, backend="bokeh"
            )
        else:
            fill = {"fill_color": style["color"], "fill_alpha": 0.55 if len(series) > 1 else 0.85}
            layer = hv.Histogram(columns | {"bin": edges}, kdims="bin", vdims=[*columns]).opts(
                **fill, line_color=None, backend="bokeh"
            )
        layers[label], tallest = layer, max(tallest, shares.max())
    return plot(
        plots,
        hv.NdOverlay(layers, "label", sort=False),
        ["label", "pause", "count", "share"],
        logx=True,
        xlim=(edges[0], edges[-1]),
        ylim=(0, 1.3 * tallest),
        xticks=_ticks(edges),
        xlabel=plots.t("axis.pause"),
        ylabel=plots.t("fig14.share"),
    )


def _each(scene: Scene, key: str, values: Callable[[tl.Recalls], Mapping[str, np.ndarray]]) -> str:
    """A sentence with some means, or for "median" a median, of each group."""
    if not scene["by"]:
        return ""
    told = []
    for name, own in _groups(scene).items():
        found = {
            k: num((np.median if k == "median" else np.mean)(v)) if v.size else "–"
            for k, v in values(own).items()
        }
        told.append(scene.t(key, group=name[:60], **found))
    return scene.t("fig17.by", column=scene["by"], groups=scene.t("fig17.between").join(told))


def _origin(scene: Scene) -> str:
    return scene.t("origin.invented") if scene.dataset.own_recalls is None else ""


@follows("by")
def _distribution(scene: Scene) -> Frame:
    t, pauses = scene.t, scene.dataset.recalls.known_pauses
    if not pauses.size:
        return {"caption": t("origin.no_pauses")}
    median, p90 = map(num, np.percentile(pauses, [50, 90]))
    caption = t("fig17.caption", count=Count(len(pauses)), median=median, p90=p90)
    each = _each(scene, "fig17.each", lambda own: {"median": own.known_pauses})
    return {"caption": t.sentences(_origin(scene), caption, each, t("fig17.one_p90") if each else "")}


def _view_distribution(plots: FigurePlots) -> None:
    pauses = plots.scene.dataset.recalls.known_pauses
    colours, groups = _colours(plots), _groups(plots.scene).items()
    chart = _histograms(
        plots,
        {name or plots.t("fig17.all"): (own.known_pauses, {"color": colours[name]}) for name, own in groups},
    )
    _key(chart, colours if plots.scene["by"] else {}, "top_left")
    if pauses.size:
        p90 = float(np.percentile(pauses, 90))
        line = bk.VSpan(x="pause", line_color=plots.palette.ink, line_dash="dashed")
        chart.draw({"label": ["δ₉₀"], "pause": [p90]}, line, ["label", "pause"])
        chart.plot.renderers[-1].data_source.name = "p90"
        mark = {
            "x": [p90],
            "y": [0.95 * chart.plot.y_range.end],
            "text": [f"δ₉₀ = {plots.t('ui.seconds', value=num(p90))}"],
        }
        chart.text(mark, 12, plots.palette.ink, text_align="right", x_offset=-5)


def _rule(scene: Scene) -> str:
    return scene.t("fig18.shared") if scene.dataset.recalls.switch == "shared" else ""


def _steps(scene: Scene, recalls: tl.Recalls) -> StepPauses:
    return step_pauses(recalls, participant=scene.dataset.participant)


@follows("by")
def _switches(scene: Scene) -> Frame:
    t, steps = scene.t, _steps(scene, scene.dataset.recalls)
    if not (steps.within.size and steps.switch.size):
        return {"caption": t("fig18.none")}
    slowing = steps.participant_switch - steps.participant_within
    means = {"within": num(steps.within.mean()), "switch": num(steps.switch.mean())}
    caption = t(
        "fig18.caption", **means, slower=int((slowing > 0).sum()), both=Count((~np.isnan(slowing)).sum())
    )
    column = scene.dataset.participant or next(iter(scene.dataset.recalls.id_columns), "")
    who = t("fig18.who", column=column) if column else t("fig18.one")
    each = _each(scene, "fig18.each", lambda own: {kind: getattr(_steps(scene, own), kind) for kind in means})
    return {"caption": t.sentences(_origin(scene), caption, each, _rule(scene), who)}


def _view_switches(plots: FigurePlots) -> None:
    t, palette, colours, compared = plots.t, plots.palette, _colours(plots), plots.scene["by"]
    groups = {name: _steps(plots.scene, own) for name, own in _groups(plots.scene).items()}
    kinds = {"within": (palette.category(0), "solid"), "switch": (palette.category(3), "dashed")}
    series = {
        f"{name}: " * bool(compared) + t(f"fig18.{kind}"): (
            getattr(steps, kind),
            {"color": colours[name] if compared else colour, "line_dash": dash},
        )
        for name, steps in groups.items()
        for kind, (colour, dash) in kinds.items()
    }
    chart = _histograms(plots, series)
    chart.heading(t("fig18.pooled_by" if compared else "fig18.pooled"))
    _key(chart, colours if compared else {label: style["color"] for label, (_, style) in series.items()})

    hv, parts = holoviews(), []
    for name, steps in groups.items():
        both = ~np.isnan(steps.participant_within + steps.participant_switch)
        own = {"within": steps.participant_within[both], "switch": steps.participant_switch[both]}
        labels = np.array(steps.participants, object)[both]
        if plots.scene["anonymous"]:  # their order in the file would name them too
            order = np.lexsort([*own.values()])
            own, labels[:] = {kind: values[order] for kind, values in own.items()}, t("fig18.someone")
        colour = np.full(len(labels), colours[name] if compared else palette.scale(2))
        parts.append(own | {"label": f"{name}: " * bool(compared) + labels, "colour": colour})
    means = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    edges = _edges(np.concatenate([means["within"], means["switch"]]), fine=False)
    ends = (edges[0], edges[-1])
    people = hv.Points(means, [*kinds], ["label", "colour"])
    diagonal = hv.Curve((ends, ends)).opts(color=palette.rule, line_width=1, backend="bokeh")
    plot(
        plots,
        diagonal * people.opts(color=hv.dim("colour"), alpha=0.6, size=6, backend="bokeh"),
        ["label", "within", "switch"],
        series="participants",
        name="participants",
        **{f"log{axis}": True for axis in "xy"},
        **{f"{axis}lim": ends for axis in "xy"},
        **{f"{axis}ticks": _ticks(edges) for axis in "xy"},
        xlabel=t("column.within"),
        ylabel=t("column.switch"),
    ).heading(t("fig18.people"))


@follows("by")
def _clusters(scene: Scene) -> Frame:
    t, sizes = scene.t, cluster_sizes(scene.dataset.recalls)
    caption = (
        t("fig19.caption", count=Count(len(sizes)), mean=num(sizes.mean())) if sizes.size else t("fig19.none")
    )
    each = _each(scene, "fig19.each", lambda own: {"mean": cluster_sizes(own)})
    return {"caption": t.sentences(_origin(scene), caption, each, _rule(scene))}


def _view_compared_clusters(plots: FigurePlots) -> Chart:
    """Shares, since groups differ in size. Each has its own bar at every cluster size."""
    hv, colours, layers = holoviews(), _colours(plots), {}
    longest, width = max(4, cluster_sizes(plots.scene.dataset.recalls).max(initial=0)), 0.84 / len(colours)
    for at, (name, own) in enumerate(_groups(plots.scene).items()):
        counts, sizes = np.bincount(cluster_sizes(own), minlength=longest + 1)[1:], np.arange(longest) + 1
        left, shares = sizes - 0.42 + at * width, counts / max(counts.sum(), 1)
        sides = {"x0": left, "y0": 0 * shares, "x1": left + width, "y1": shares}
        bars = hv.Rectangles(
            sides | {"size": sizes, "count": counts, "share": shares}, vdims=["size", "count", "share"]
        )
        layers[name] = bars.opts(color=colours[name], line_color=None, backend="bokeh")
    chart = plot(
        plots,
        hv.NdOverlay(layers, "label", sort=False),
        ["label", "size", "count", "share"],
        xlim=(0.4, longest + 0.6),
        ylim=(0, 1.1 * max(0.1, *(layer["share"].max() for layer in layers.values()))),
        xlabel=plots.t("column.size"),
        ylabel=plots.t("fig19.share"),
    )
    _key(chart, colours)
    return chart


def _view_clusters(plots: FigurePlots) -> None:
    chart = (_view_compared_clusters if plots.scene["by"] else _view_all_clusters)(plots)
    chart.plot.xaxis.ticker = bk.BasicTicker(min_interval=1)


def _view_all_clusters(plots: FigurePlots) -> Chart:
    t, counts = plots.t, np.bincount(cluster_sizes(plots.scene.dataset.recalls), minlength=5)[1:]
    columns = {
        "size": np.arange(len(counts)) + 1,
        "count": counts,
        "label": [t("fig19.cluster")] * len(counts),
    }
    bars = holoviews().Bars(columns, "size", ["count", "label"])
    return plot(
        plots,
        bars.opts(color=plots.palette.category(4), line_color=None, backend="bokeh"),
        ["label", "size", "count"],
        series="clusters",
        xlim=(0.4, len(counts) + 0.6),
        ylim=(0, 1.1 * max(counts.max(), 1)),
        xlabel=t("column.size"),
        ylabel=t("column.count"),
    )


_of_recalls = partial(
    FigureSpec, eager=False, draws="recalls", pages=("data",), drawn_for=("anonymous", "by")
)
DISTRIBUTION = _of_recalls(
    "pause-distribution", [_distribution], _view_distribution, [PlotBox(270)], width="text", controls=("by",)
)
SWITCHES = _of_recalls(
    "switches",
    [_switches],
    _view_switches,
    [PlotBox(310), PlotBox(310)],
    offline=OfflineRules(holds="offline.holds_means"),
)
CLUSTERS = _of_recalls("clusters", [_clusters], _view_clusters, [PlotBox(380)], width="half")
