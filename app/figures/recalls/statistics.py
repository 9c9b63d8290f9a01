"""Figures 17 to 19, which describe all the recalls and are drawn with HoloViews.

Figure 17, "pause-distribution", is a histogram of the pauses. Figure 18, "switches", compares the pauses
within a category with those at a switch. Figure 19, "clusters", shows how many words in a row share a
category. If the key "by" names a column, each figure compares the groups of recalls that have each of its
values.

The views draw the data themselves, so the parts give only the captions.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from bokeh import models as bk

import trajlift_core as tl
from trajlift_core.analysis.comparison import split
from trajlift_core.analysis.summary import StepPauses, cluster_sizes, step_pauses

from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.holoviews_plots import holoviews, plot
from ...drawing.scene import Scene, cached_by
from ...drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows
from ...text import Count, clip, num, power

_PAUSES_FOR_FINE_BINS = 2000
_RARE = 0.002  # the share of the values that may lie beyond each end of an axis
_LONGEST_GROUP_NAME = 60  # characters, in a caption


def _bin_edges(pauses: np.ndarray, *, fine: bool) -> np.ndarray:
    """Bins that are equally wide on a log axis. They cover the pauses, and at least 0.5 to 20 seconds."""
    low, high = (pauses.min(), pauses.max()) if pauses.size else (1, 1)
    return np.geomspace(min(low, 0.5) / 1.1, max(high, 20) * 1.1, 41 if fine else 25)


def _filled_span(pauses: np.ndarray, edges: np.ndarray) -> tuple[float, float]:
    """The ends of an axis that has all but the rarest pauses, so that extremes do not leave it empty."""
    if not pauses.size:
        return edges[0], edges[-1]
    low, high = np.quantile(pauses, [_RARE, 1 - _RARE], method="nearest")
    first, last = np.searchsorted(edges, [low, high], "right")
    return edges[max(first - 2, 0)], edges[min(last + 1, len(edges) - 1)]


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Ticks at the powers of ten and, if there is room, at some of their multiples."""
    powers = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 1)
    multiples = (2, 3, 5, 7) if high / low < 10 else (2, 5) if high / low < 2000 else ()
    between = {times * 10.0**k: f"{times * 10.0**k:g}" for k in powers for times in multiples}
    return sorted(({10.0**k: power(k) for k in powers} | between).items())


@cached_by("by")
def _split(scene: Scene) -> dict[str, tl.Recalls]:
    """The recalls by their value in the column that is compared."""
    return split(scene.dataset.recalls, scene["by"])


def _groups(scene: Scene) -> dict[str, tl.Recalls]:
    """The recalls by the label of each group. With no comparison there is one group, whose label is empty."""
    if not scene["by"]:
        return {"": scene.dataset.recalls}
    groups = _split(scene)
    if scene["anonymous"] and _groups_are_people(scene):
        someone = scene.t("fig-switches.someone")
        return {f"{someone} {number}": recalls for number, recalls in enumerate(groups.values(), start=1)}
    return {name or scene.t("fig-pause-distribution.empty"): recalls for name, recalls in groups.items()}


def _groups_are_people(scene: Scene) -> bool:
    """Whether each group is one participant, so that its label would identify someone."""
    return all(
        len(recalls.participants(scene.dataset.participant)[0]) == 1 for recalls in _split(scene).values()
    )


def _colours(plots: FigurePlots) -> dict[str, str]:
    """Each group's colour, by its label."""
    groups = _groups(plots.scene)
    if not plots.scene["by"]:
        return dict.fromkeys(groups, plots.palette.pause)
    return dict(zip(groups, plots.palette.categories, strict=False))


def _legend(chart: Chart, colours: Mapping[str, str], corner: str = "top_right") -> None:
    chart.key([(clip(name), colour) for name, colour in colours.items()], corner)


def _histograms(plots: FigurePlots, series: Mapping[str, tuple[np.ndarray, dict[str, Any]]]) -> Chart:
    """Plot the share of each series' pauses in the same bins: as bars, or as lines if groups are compared.

    ``series`` gives the pauses and the HoloViews style of each series, by its label.
    """
    hv = holoviews()
    pauses = np.concatenate([values for values, _ in series.values()])
    sizes = [len(values) for values, _ in series.values()]
    sample_size = min(sizes) if plots.scene["by"] else sum(sizes)
    edges = _bin_edges(pauses, fine=sample_size > _PAUSES_FOR_FINE_BINS)
    low, high = _filled_span(pauses, edges)
    labels = np.repeat([*series], sizes)
    steps = hv.Dataset({"label": labels, "pause": pauses}, "label", "pause", datatype=["dataframe"])
    grouped = dict(steps.groupby("label").items())
    middles = np.sqrt(edges[1:] * edges[:-1])
    tallest = 0.01
    layers = {}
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
    beyond = Count(np.count_nonzero((pauses < low) | (pauses > high)))
    return plot(
        plots,
        hv.NdOverlay(layers, "label", sort=False),
        ["label", "pause", "count", "share"],
        logx=True,
        xlim=(low, high),
        ylim=(0, 1.25 * tallest),
        xticks=_ticks(low, high),
        xlabel=plots.t("fig-pause-distribution.x_with_rest", count=beyond)
        if beyond
        else plots.t("axis.pause"),
        ylabel=plots.t("fig-st-xor.share"),
    )


def _by_group_note(scene: Scene, key: str, fields_of: Callable[[tl.Recalls], Mapping[str, str]]) -> str:
    """A sentence with the text ``key`` for each group, filled in by ``fields_of``, if groups are compared."""
    if not scene["by"]:
        return ""
    t = scene.t
    phrases = [
        t(key, group=name[:_LONGEST_GROUP_NAME], **fields_of(recalls))
        for name, recalls in _groups(scene).items()
    ]
    return t(
        "fig-pause-distribution.by",
        column=scene["by"],
        groups=t("fig-pause-distribution.between").join(phrases),
    )


def _mean_text(values: np.ndarray) -> str:
    return num(np.mean(values)) if values.size else "–"


def _median_text(values: np.ndarray) -> str:
    return num(np.median(values)) if values.size else "–"


def _mean_pause_texts(steps: StepPauses) -> dict[str, str]:
    return {"within": _mean_text(steps.within), "switch": _mean_text(steps.switch)}


def _origin_note(scene: Scene) -> str:
    return scene.t("origin.invented") if scene.dataset.has_invented_recalls else ""


@follows("by")
def _distribution_caption(scene: Scene) -> Frame:
    t, pauses = scene.t, scene.dataset.recalls.known_pauses
    if not pauses.size:
        return {"caption": t("origin.no_pauses")}
    median, p90 = map(num, np.percentile(pauses, [50, 90]))
    caption = t("fig-pause-distribution.caption", count=Count(len(pauses)), median=median, p90=p90)
    by_group = _by_group_note(
        scene, "fig-pause-distribution.each", lambda recalls: {"median": _median_text(recalls.known_pauses)}
    )
    return {
        "caption": t.sentences(
            _origin_note(scene), caption, by_group, t("fig-pause-distribution.one_p90") if by_group else ""
        ),
        "finding": t.sentences(
            t("picture_finding.distribution", count=Count(len(pauses)), median=median), by_group
        ),
    }


def _view_distribution(plots: FigurePlots) -> None:
    pauses = plots.scene.dataset.recalls.known_pauses
    colours = _colours(plots)
    groups = _groups(plots.scene).items()
    chart = _histograms(
        plots,
        {
            name or plots.t("fig-pause-distribution.all"): (recalls.known_pauses, {"color": colours[name]})
            for name, recalls in groups
        },
    )
    _legend(chart, colours if plots.scene["by"] else {}, "top_left")
    if pauses.size:
        median, p90 = np.percentile(pauses, [50, 90]).tolist()
        _mark_pause(
            chart, "median", median, plots.t("fig-pause-distribution.median", value=num(median)), height=0.87
        )
        _mark_pause(chart, "p90", p90, f"δ₉₀ = {plots.t('ui.seconds', value=num(p90))}", height=0.96)


def _mark_pause(chart: Chart, series: str, pause: float, text: str, height: float) -> None:
    """A dashed line at a pause, with a text at some share of the plot's height."""
    top = height * chart.plot.y_range.end
    line = bk.Segment(x0="pause", x1="pause", y0=0, y1=top, line_color=chart.palette.ink, line_dash="dashed")
    label = "δ₉₀" if series == "p90" else series
    chart.draw({"label": [label], "pause": [pause]}, line, ["label", "pause"])
    chart.plot.renderers[-1].data_source.name = series
    chart.plot.renderers[-1].level = "overlay"
    chart.text(
        {"x": [pause], "y": [top], "text": [text]},
        12,
        chart.palette.ink,
        on_top=True,
        background_fill_alpha=1,
    )


def _switch_rule_note(scene: Scene) -> str:
    return scene.t("fig-switches.shared") if scene.dataset.recalls.switch == "shared" else ""


def _steps(scene: Scene, recalls: tl.Recalls) -> StepPauses:
    return step_pauses(recalls, participant=scene.dataset.participant)


@follows("by")
def _switches_caption(scene: Scene) -> Frame:
    t = scene.t
    steps = _steps(scene, scene.dataset.recalls)
    if not (steps.within.size and steps.switch.size):
        return {"caption": t("fig-switches.none")}
    slowing = steps.participant_switch - steps.participant_within
    slower = int((slowing > 0).sum())
    with_both_kinds = Count((~np.isnan(slowing)).sum())
    caption = t("fig-switches.caption", **_mean_pause_texts(steps), slower=slower, both=with_both_kinds)
    recalls = scene.dataset.recalls
    column = scene.dataset.participant or " + ".join(recalls.participant_columns or recalls.id_columns[:1])
    click = "" if scene["anonymous"] else t("fig-switches.click")
    who = t("fig-switches.who", column=column) if column else t("fig-switches.one")
    by_group = _by_group_note(
        scene, "fig-switches.each", lambda recalls: _mean_pause_texts(_steps(scene, recalls))
    )
    finding = t("picture_finding.switches", **_mean_pause_texts(steps), slower=slower, both=with_both_kinds)
    return {
        "caption": t.sentences(_origin_note(scene), caption, by_group, _switch_rule_note(scene), who, click),
        "finding": t.sentences(finding, by_group, _switch_rule_note(scene)),
    }


@cached_by("by", "anonymous", "lang")
def _steps_by_group(scene: Scene) -> dict[str, StepPauses]:
    return {name: _steps(scene, recalls) for name, recalls in _groups(scene).items()}


def _view_switches(plots: FigurePlots) -> None:
    groups = _steps_by_group(plots.scene)
    _view_pooled_pauses(plots, groups)
    _view_participants(plots, groups)


def _view_pooled_pauses(plots: FigurePlots, groups: Mapping[str, StepPauses]) -> None:
    """Histograms of everyone's pauses within a category and at a switch."""
    t, palette = plots.t, plots.palette
    compared = plots.scene["by"]
    colours = _colours(plots)
    kinds = {"within": (palette.level(1), "solid"), "switch": (palette.muted, "dashed")}
    series = {}
    for name, steps in groups.items():
        prefix = f"{name}: " if compared else ""
        for kind, (colour, dash) in kinds.items():
            style = {"color": colours[name] if compared else colour, "line_dash": dash}
            series[prefix + t(f"fig-switches.{kind}")] = (getattr(steps, kind), style)
    chart = _histograms(plots, series)
    chart.heading(t("fig-switches.pooled_by" if compared else "fig-switches.pooled"))
    _legend(chart, colours if compared else {label: style["color"] for label, (_, style) in series.items()})


def _picks(scene: Scene, people: np.ndarray) -> np.ndarray:
    """What a click on each participant sets. A file that is handed on has one recall, and so sets nothing."""
    if scene["anonymous"]:
        return np.full(len(people), "", object)
    return np.array([f"sequence={scene.dataset.first_sequence_of(person)}" for person in people], object)


@follows("sequence", "by")
def _chosen_person(scene: Scene) -> Frame:
    """The place of a ring around the participant whose recall is on show."""
    person = None if scene["anonymous"] else scene.dataset.person_of(scene["sequence"])
    places = [
        (steps.participant_within[at], steps.participant_switch[at])
        for steps in _steps_by_group(scene).values()
        for at, name in enumerate(steps.participants)
        if name == person
    ]
    return {"chosen": {"x": [x for x, _ in places], "y": [y for _, y in places]}}


def _participant_means(plots: FigurePlots, groups: Mapping[str, StepPauses]) -> dict[str, np.ndarray]:
    """Columns with a row for each participant who has both kinds of pause."""
    compared = plots.scene["by"]
    colours = _colours(plots)
    tables = []
    for name, steps in groups.items():
        has_both = ~np.isnan(steps.participant_within + steps.participant_switch)
        within, switch = steps.participant_within[has_both], steps.participant_switch[has_both]
        labels = np.array(steps.participants, object)[has_both]
        picks = _picks(plots.scene, labels)
        if plots.scene["anonymous"]:
            labels[:] = plots.t("fig-switches.someone")
            order = np.lexsort([within, switch])  # their order in the file would identify them too
            within, switch = within[order], switch[order]
        if compared:
            labels = f"{name}: " + labels
        colour = np.full(len(labels), colours[name])
        tables.append({"within": within, "switch": switch, "label": labels, "colour": colour, "pick": picks})
    return {column: np.concatenate([table[column] for table in tables]) for column in tables[0]}


def _view_participants(plots: FigurePlots, groups: Mapping[str, StepPauses]) -> None:
    """A dot for each participant's two mean pauses. Above the diagonal, switches are the slower."""
    t = plots.t
    hv = holoviews()
    means = _participant_means(plots, groups)
    both = np.concatenate([means["within"], means["switch"]])
    ends = (both.min() / 1.25, both.max() * 1.25) if both.size else (0.5, 20)
    people = hv.Points(means, ["within", "switch"], ["label", "colour", "pick"])
    diagonal = hv.Curve((ends, ends)).opts(color=plots.palette.rule, line_width=1, backend="bokeh")
    chart = plot(
        plots,
        diagonal * people.opts(color=hv.dim("colour"), alpha=0.6, size=6, backend="bokeh"),
        ["label", "within", "switch"],
        series="participants",
        name="participants",
        logx=True,
        logy=True,
        xlim=ends,
        ylim=ends,
        xticks=_ticks(*ends),
        yticks=_ticks(*ends),
        xlabel=t("column.within"),
        ylabel=t("column.switch"),
    )
    chart.heading(t("fig-switches.people"))
    chart.make_clickable(next(one for one in chart.plot.renderers if isinstance(one.glyph, bk.Scatter)))
    ring: dict[str, Any] = {"fill_color": None, "line_color": plots.palette.ink, "line_width": 2}
    chart.dots("chosen", size=14, y="y", **ring)
    chart.plot.renderers[-1].tags = ["handle"]  # a picture singles nobody out


@follows("by")
def _clusters_caption(scene: Scene) -> Frame:
    t = scene.t
    sizes = cluster_sizes(scene.dataset.recalls)
    caption = (
        t("fig-clusters.caption", count=Count(len(sizes)), mean=num(sizes.mean()))
        if sizes.size
        else t("fig-clusters.none")
    )
    by_group = _by_group_note(
        scene, "fig-clusters.each", lambda recalls: {"mean": _mean_text(cluster_sizes(recalls))}
    )
    finding = t("picture_finding.clusters", count=Count(len(sizes)), mean=_mean_text(sizes))
    return {
        "caption": t.sentences(_origin_note(scene), caption, by_group, _switch_rule_note(scene)),
        "finding": t.sentences(finding if sizes.size else caption, by_group, _switch_rule_note(scene)),
    }


def _view_compared_clusters(plots: FigurePlots) -> Chart:
    """A bar for each group at each cluster size. The bars are shares, since groups differ in size."""
    hv = holoviews()
    colours = _colours(plots)
    layers = {}
    longest = max(4, cluster_sizes(plots.scene.dataset.recalls).max(initial=0))
    width = 0.84 / len(colours)
    for at, (name, recalls) in enumerate(_groups(plots.scene).items()):
        counts = np.bincount(cluster_sizes(recalls), minlength=longest + 1)[1:]
        sizes = np.arange(longest) + 1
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
        ylabel=plots.t("fig-clusters.share"),
    )
    _legend(chart, colours)
    return chart


def _view_clusters(plots: FigurePlots) -> None:
    chart = _view_compared_clusters(plots) if plots.scene["by"] else _view_all_clusters(plots)
    chart.plot.xaxis.ticker = bk.BasicTicker(min_interval=1)
    sizes = cluster_sizes(plots.scene.dataset.recalls)
    if not sizes.size:
        return
    largest = max(int(np.quantile(sizes, 1 - _RARE, method="nearest")), 4)
    chart.plot.x_range.end = largest + 0.6
    if beyond := Count(np.count_nonzero(sizes > largest)):
        chart.plot.xaxis.axis_label = plots.t("fig-clusters.x_with_rest", count=beyond)
    if not plots.scene["by"]:
        place = {"x": [largest + 0.5], "y": [0.95 * chart.plot.y_range.end]}
        finding = plots.t("fig-clusters.finding", mean=_mean_text(sizes))
        chart.text(place | {"text": [finding]}, 13, plots.palette.ink, text_align="right")


def _view_all_clusters(plots: FigurePlots) -> Chart:
    t = plots.t
    counts = np.bincount(cluster_sizes(plots.scene.dataset.recalls), minlength=5)[1:]
    columns = {
        "size": np.arange(len(counts)) + 1,
        "count": counts,
        "label": [t("fig-clusters.cluster")] * len(counts),
    }
    bars = holoviews().Bars(columns, "size", ["count", "label"])
    return plot(
        plots,
        bars.opts(color=plots.palette.level(1), line_color=None, backend="bokeh"),
        ["label", "size", "count"],
        series="clusters",
        xlim=(0.4, len(counts) + 0.6),
        ylim=(0, 1.1 * max(counts.max(), 1)),
        xlabel=t("column.size"),
        ylabel=t("column.count"),
    )


_figure_of_recalls = partial(
    FigureSpec, eager=False, draws="recalls", pages=("data",), drawn_for=("anonymous", "by")
)
DISTRIBUTION = _figure_of_recalls(
    "pause-distribution",
    [_distribution_caption],
    _view_distribution,
    [PlotBox(270)],
    width="half",
    controls=("by",),
)
SWITCHES = _figure_of_recalls(
    "switches",
    [_switches_caption, _chosen_person],
    _view_switches,
    [PlotBox(310), PlotBox(310)],
    printed=("by",),
    offline=OfflineRules(holds="offline.holds_means"),
)
CLUSTERS = _figure_of_recalls("clusters", [_clusters_caption], _view_clusters, [PlotBox(270)], width="half")
