"""Figures 21 to 23, which compare heat vectors with trained word vectors, in one plot for each method.

Figure 21, "vector-matrices", shows the cosines between words. Figure 22, "vector-maps", shows the words as
points in a plane. Figure 23, "recovery", shows how well each learner recovers the categories as the corpus
grows.
"""

import math
from collections.abc import Container
from functools import partial
from typing import Any

import numpy as np
from bokeh import models as bk

from ...drawing.axes import UNIT_TICKS
from ...drawing.chart import Chart, mapped
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...text import clip, num, percent
from ..method.matrices import cell_columns, colour_strips

_MOST_IN_LEGEND = 8
_HEIGHT_BY_PLOTS_IN_ROW = {3: 290, 4: 230, 5: 190}
# In figure 23 the two baselines, which are not trained, have broken lines.
_BASELINE_DASHES = {"heat": [6, 4], "one-hot": [2, 3]}
_LEGEND_LINES = {"seeded": "—", "random": "—", "heat": "– –", "one-hot": "····"}


def _method_name(scene: Scene, method: str) -> str:
    return scene.t(f"method.{method}")


def _plot_name(index: int, method: str) -> str:
    """The first plot is the figure's main one, which has no name."""
    return method if index else ""


def _category_colours(scene: Scene) -> list[str]:
    """Each word's colour."""
    return [scene.mark_colours[mark] for mark in scene.marks.of]


def _view_legend(plots: FigurePlots) -> None:
    """A strip that names the colours, where there are few enough."""
    scene = plots.scene
    names = scene.mark_labels if scene.marks.collapsed else list(map(scene.translate, scene.dataset.names(1)))
    rows, columns = np.divmod(np.arange(len(names)), 4)
    chart = plots.chart((0, 4), (rows[-1] + 0.5, -0.5), name="key")
    colours = [plots.palette.category(k) for k in range(len(names))]
    chart.dots({"x": columns + 0.08, "value": rows, "colour": colours}, size=10)
    labels = {"x": columns + 0.08, "y": rows, "text": [clip(name, 11) for name in names]}
    chart.text(labels, 11, plots.palette.ink, text_align="left", x_offset=8)


def _has_legend(scene: Scene) -> bool:
    count = len(scene.marks) if scene.marks.collapsed else len(scene.hierarchy.sizes(1))
    return scene.hierarchy.depth > 1 and count <= _MOST_IN_LEGEND


def _boxes(scene: Scene) -> list[PlotBox]:
    count = len(scene.trained.methods)
    across = count if count <= 5 else math.ceil(count / 2)
    boxes = [PlotBox(_HEIGHT_BY_PLOTS_IN_ROW[across], row=at // across) for at in range(count)]
    if _has_legend(scene):
        boxes.append(PlotBox(44, row=2))
    return boxes


def _learners(scene: Scene) -> list[str]:
    """The methods that are trained here. The first two methods are the baselines, one-hot and heat."""
    return [method for method in scene.trained.methods[2:] if method != "uploaded"]


def _settings_note(scene: Scene) -> str:
    """Sentences on the corpus and the settings that were used. Empty if nothing could be trained."""
    t, about = scene.t, scene.trained.about
    if not about:
        return ""
    corpus = t(f"corpus.{about['corpus']}")
    size = f"{about['size']:,}"
    settings = t(
        "fig-vector-matrices.settings", corpus=corpus, size=size, rho=num(about["rho"]), tau=num(about["tau"])
    )
    misfiled = (
        t("fig-vector-matrices.misfiled", share=percent(scene["misfiled"])) if scene["misfiled"] else ""
    )
    return t.sentences(settings, misfiled)


def _provenance(scene: Scene, unfinished: str) -> Frame:
    """What an exported picture says of its data. The state does not tell what was trained, or how far."""
    return {
        "source": scene.t.sentences(unfinished, _settings_note(scene)),
        "invented": "1" if scene.trained.about.get("corpus") == "invented" else "",
    }


def _training_column(rows: int, unfinished: str) -> dict[str, list[str]]:
    """A CSV has no caption, so each of its rows says whether the whole figure is finished."""
    return {"training": ["unfinished" if unfinished else "complete"] * rows}


def _missing_methods_note(scene: Scene, ready: Container[str]) -> str:
    """A sentence that names the methods that are not drawn yet. It is empty if all are ``ready``."""
    missing = [_method_name(scene, method) for method in scene.trained.methods if method not in ready]
    return scene.t("fig-vector-matrices.unfinished", methods=scene.t.listing(missing)) if missing else ""


@follows("methods", "learners")
def _cells(scene: Scene) -> Frame:
    """The places and names of the cells, which are the same for every method."""
    columns = cell_columns(scene, scene.marks)
    return {f"cells:{method}": columns for method in scene.trained.methods}


def _mean_cosines(scene: Scene, method: str) -> np.ndarray:
    """The mean cosine between each two marks. It is NaN where the method has no vectors, or is not ready."""
    marks, tables = scene.marks, scene.trained.tables
    if method not in tables:
        return np.full((len(marks), len(marks)), np.nan)
    cosines = tables[method].similarity_matrix(scene.hierarchy.words)
    if marks.collapsed:
        np.fill_diagonal(cosines, np.nan)  # a word is not compared with itself
    totals = marks.sums(marks.sums(np.nan_to_num(cosines)).T)
    pairs = marks.sums(marks.sums(1.0 - np.isnan(cosines)).T)
    return totals / np.where(pairs > 0, pairs, np.nan)


@follows("tables", "start", "misfiled")
def _similarities(scene: Scene) -> Frame:
    """Each method's matrix, and the two ends of its colour scale."""
    marks = scene.marks
    frame = {}
    unfinished = _missing_methods_note(scene, scene.trained.tables)
    for method in scene.trained.methods:
        means = _mean_cosines(scene, method)
        # GloVe's vectors share a large common part, so its blocks would not show on a scale from 0.
        least = min(np.floor(100 * np.nanmin(means, initial=1) + 1e-6) / 100, 0.99)
        frame[f"cells:{method}"] = {"cosine": means.ravel(), "shade": (means.ravel() - least) / (1 - least)}
        frame[f"cells:{method}"] |= _training_column(means.size, unfinished)
        # Adding 0.0 turns -0.0 into 0.0.
        frame[f"ends:{method}"] = {"y": [len(marks) - 0.5, -0.5], "text": [f"{least + 0.0:.2g}", "1"]}
    t = scene.t
    start = t(f"fig-vector-matrices.from_{scene['start']}")
    collapsed = scene.collapse_note("fig-weights.collapsed")
    caption = t.sentences(
        t("fig-vector-matrices.caption"), unfinished, _settings_note(scene), start, collapsed
    )
    return frame | _provenance(scene, unfinished) | {"caption": caption}


def _view_matrices(plots: FigurePlots) -> None:
    scene = plots.scene
    count = len(scene.marks)
    ramp = plots.palette.ramp
    edge = count - 0.5
    strip_width = count / 30
    for at, method in enumerate(scene.trained.methods):
        across = (-0.5 - 1.5 * strip_width, edge + 8 * strip_width)
        down = (edge + 1.5 * strip_width, -0.5 - strip_width)
        chart = plots.chart(across, down, name=_plot_name(at, method))
        chart.heading(_method_name(scene, method))
        chart.keep_cells_square()
        colour_strips(chart, strip_width, scene.marks)
        chart.colour_bar(ramp, {}, (edge + strip_width, edge + 2 * strip_width, edge, -0.5))
        chart.text(f"ends:{method}", 10, x=edge + 2 * strip_width, text_align="left", x_offset=2)
        fill = mapped("shade", plots.mapper(ramp, 0, 1))
        cell = bk.Rect(x="x", y="y", width=0.96, height=0.96, fill_color=fill, line_color=None)
        chart.draw(f"cells:{method}", cell, ["label", "cosine"], pick=True)
        chart.numbers(f"cells:{method}", "label", "cosine", "training")
    if _has_legend(scene):
        _view_legend(plots)


@follows("tables", "start", "misfiled", "word", "learners")
def _maps(scene: Scene) -> Frame:
    """Each method's map, scaled to fit the unit circle, and the chosen word's place on it."""
    t, h, maps = scene.t, scene.hierarchy, scene.trained.maps
    colours = _category_colours(scene)
    unfinished = _missing_methods_note(scene, maps)
    frame = {}
    stresses = []
    notes = []
    for method in scene.trained.methods:
        if method in maps:
            points = maps[method].points
            words = list(maps[method].words)
        else:
            words = []
            points = np.zeros((0, 2))
        x, y = (points / max(np.hypot(*points.T).max(initial=0), 1e-12)).T
        frame[f"points:{method}"] = {
            "x": x,
            "y": y,
            "label": [scene.translate(word) for word in words],
            "colour": [colours[at] for at in h.indices(words)],
            "pick": [f"word={word}" for word in words],
            "subject": scene.hierarchy.indices(words),
            **_training_column(len(words), unfinished),
        }
        chosen = [at for at, word in enumerate(words) if h.index(word) == scene.word_index]
        frame[f"chosen:{method}"] = {
            "x": x[chosen],
            "y": y[chosen],
            "text": [clip(scene.translate(scene["word"]))] * len(chosen),
        }
        if method in maps:
            stresses.append(f"{_method_name(scene, method)} {maps[method].stress:.2f}")
            if maps[method].note:
                notes.append(
                    t(
                        "fig-vector-maps.note",
                        method=_method_name(scene, method),
                        note=t.message(maps[method].note),
                    )
                )
    caption = t.sentences(
        t("fig-vector-maps.caption", stresses=t.listing(stresses) or "–"), unfinished, *notes
    )
    return frame | _provenance(scene, unfinished) | {"caption": caption}


def _view_maps(plots: FigurePlots) -> None:
    scene, ink = plots.scene, plots.palette.ink
    for at, method in enumerate(scene.trained.methods):
        chart = plots.chart(
            bk.DataRange1d(range_padding=0), bk.DataRange1d(range_padding=0), name=_plot_name(at, method)
        )
        chart.plot.update(match_aspect=True, background_fill_color=plots.palette.wash)
        chart.heading(_method_name(scene, method))
        # Two invisible dots keep the whole unit circle in view.
        chart.dots({"x": [-1.25, 1.25], "value": [-1.25, 1.25]}, fill_color=None, line_color=None)
        size = 6 if scene.marks.collapsed else 10
        chart.dots(
            f"points:{method}", ["label", "x", "y"], size, pick=True, y="y", fill_alpha=0.85, line_width=0.5
        )
        chart.numbers(f"points:{method}", "label", "x", "y", "training")
        chart.dots(f"chosen:{method}", size=size + 4, y="y", fill_color=None, line_color=ink, line_width=1.5)
        chart.text(f"chosen:{method}", colour=ink, text_baseline="bottom", y_offset=-8)
    if _has_legend(scene):
        _view_legend(plots)


def _series(learner: str) -> dict[str, str]:
    """For each kind of curve in a learner's plot, the name under which its scores are stored."""
    return {"random": learner, "seeded": f"{learner} seeded", "heat": "heat", "one-hot": "one-hot"}


@follows("curves", "misfiled", "learners")
def _recovery(scene: Scene) -> Frame:
    """Each curve's mean, least and greatest score over the seeds, at the corpus sizes that are finished."""
    t, curves = scene.t, scene.trained.curves
    frame = {}
    finished = curves is not None
    sizes, known = (np.array(curves.sizes), curves.scores) if curves else (np.zeros(0), {})
    for learner in _learners(scene):
        for kind, method in _series(learner).items():
            scores = known.get(method, np.full((1, len(sizes)), np.nan))
            mean = scores.mean(axis=0)
            least = scores.min(axis=0)
            most = scores.max(axis=0)
            done = ~np.isnan(mean)  # with all its seeds
            finished &= done.all()
            label = t(f"fig-recovery.{kind}")
            if learner in method:  # it is not a baseline
                label = f"{_method_name(scene, learner)}, {label}"
            columns = {
                "tokens": sizes[done],
                "score": mean[done],
                "least": least[done],
                "greatest": most[done],
            }
            frame[f"score:{method}"] = columns | {"label": [label] * int(done.sum())}
    unfinished = "" if finished else t("fig-recovery.unfinished")
    for series in frame.values():
        series.update(_training_column(len(series["score"]), unfinished))
    caption = t(
        "fig-recovery.caption",
        seeds=scene.trained.about.get("seeds", "–"),
        chance=percent(curves.chance) if curves else "–",
    )
    caption = t.sentences(caption, unfinished, _settings_note(scene))
    return frame | _provenance(scene, unfinished) | {"caption": caption}


def _draw_recovery_curve(chart: Chart, source: str, kind: str, colour: str) -> None:
    """A baseline is a thin broken line. A learner's line is bold, in a band that covers all the seeds."""
    place: dict[str, Any] = {"x": "tokens", "y": "score"}
    if kind in _BASELINE_DASHES:
        chart.line(source, colour, width=1.5, line_dash=_BASELINE_DASHES[kind], **place)
        dot_size = 3
    else:
        chart.draw(
            source, bk.VArea(x="tokens", y1="least", y2="greatest", fill_color=colour, fill_alpha=0.15)
        )
        chart.line(source, colour, width=2.5, line_dash=[], **place)
        dot_size = 7
    tip = ["label", "tokens", "score", "least", "greatest"]
    chart.dots(source, tip, dot_size, fill_color=colour, line_color=None, **place)
    chart.numbers(source, *tip, "training")


def _view_recovery(plots: FigurePlots) -> None:
    scene, t, palette = plots.scene, plots.t, plots.palette
    colours = {
        "random": palette.ink,
        "seeded": palette.heat[3],
        "heat": palette.heat[3],
        "one-hot": palette.muted,
    }
    legend = [(f"{line} {t(f'fig-recovery.{kind}')}", colours[kind]) for kind, line in _LEGEND_LINES.items()]
    learners = _learners(scene)
    for at, learner in enumerate(learners):
        has_legend = at < 2 or len(learners) < 4  # a second row needs no legend of its own
        top = 1.36 if has_legend else 1.06
        name = learner * at  # none for the main plot; the third and fourth repeat their learner's name
        chart = plots.chart(bk.DataRange1d(range_padding=0.06), (-0.03, top), name=name, log="x")
        chart.heading(_method_name(scene, learner))
        chart.axis("below", t("fig-recovery.x"), formatter=bk.NumeralTickFormatter(format="0,0"))
        # An invisible dot gives the x axis a range before any score arrives.
        chart.dots({"x": [len(scene.hierarchy)], "value": [0]}, fill_color=None, line_color=None)
        chart.axis("left", t("fig-recovery.y"), UNIT_TICKS, bounds=(0, 1))
        for kind, method in reversed(_series(learner).items()):
            _draw_recovery_curve(chart, f"score:{method}", kind, colours[kind])
        if has_legend:
            chart.key(legend, top=0)


def _recovery_boxes(scene: Scene) -> list[PlotBox]:
    count = len(_learners(scene))
    if count == 4:  # two rows, of which only the first has legends
        return [PlotBox(360), PlotBox(360), PlotBox(295, row=1), PlotBox(295, row=1)]
    return [PlotBox(380)] * count


_TRAINING_KEYS = ("context", "negatives", "subsample")
_figure_of_vectors = partial(
    FigureSpec, pages=("vectors",), draws="corpus", drawn_for=("methods",), printed=_TRAINING_KEYS
)
SIMILARITIES = _figure_of_vectors(
    "vector-matrices",
    [_cells, _similarities],
    _view_matrices,
    _boxes,
    controls=("learners", "start"),
    printed=(*_TRAINING_KEYS, "start"),
)
MAPS = _figure_of_vectors("vector-maps", [_maps], _view_maps, _boxes, printed=(*_TRAINING_KEYS, "start"))
RECOVERY = _figure_of_vectors(
    "recovery", [_recovery], _view_recovery, _recovery_boxes, controls=("learners", "misfiled")
)
