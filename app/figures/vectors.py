"""Figures 21 to 23: similarity matrices, maps, and how well each method recovers the categories."""

import math
from collections.abc import Container
from functools import partial

import numpy as np
from bokeh import models as bk

from ..drawing.axes import UNIT_TICKS
from ..drawing.chart import mapped
from ..drawing.figure_plots import FigurePlots
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..text import clip, num, percent
from .matrices import cells, colour_strips

_MOST_IN_KEY = 8


def _name(scene: Scene, method: str) -> str:
    return scene.t(f"method.{method}")


def _category_colours(scene: Scene) -> list[str]:
    return [scene.mark_colours[mark] for mark in scene.marks.of]


def _key(plots: FigurePlots) -> None:
    """A strip that names the colours, where there are few enough."""
    scene = plots.scene
    names = scene.mark_labels if scene.marks.collapsed else list(map(scene.translate, scene.dataset.names(1)))
    rows, columns = np.divmod(np.arange(len(names)), 4)
    chart = plots.chart((0, 4), (rows[-1] + 0.5, -0.5), name="key")
    colours = [plots.palette.category(k) for k in range(len(names))]
    chart.dots({"x": columns + 0.08, "value": rows, "colour": colours}, size=10)
    labels = {"x": columns + 0.08, "y": rows, "text": [clip(name, 11) for name in names]}
    chart.text(labels, 11, plots.palette.ink, text_align="left", x_offset=8)


def _has_key(scene: Scene) -> bool:
    count = len(scene.marks) if scene.marks.collapsed else len(scene.hierarchy.sizes(1))
    return scene.hierarchy.depth > 1 and count <= _MOST_IN_KEY


def _boxes(scene: Scene) -> list[PlotBox]:
    count = len(scene.vectors.methods)
    across = count if count <= 5 else math.ceil(count / 2)
    boxes = [PlotBox({3: 290, 4: 230, 5: 190}[across], at // across) for at in range(count)]
    return boxes + [PlotBox(44, 2)] * _has_key(scene)


def _learners(scene: Scene) -> list[str]:
    return [method for method in scene.vectors.methods[2:] if method != "uploaded"]


def _settings_note(scene: Scene) -> str:
    t, about = scene.t, scene.vectors.about
    if not about:
        return ""
    corpus, size = t(f"corpus.{about['corpus']}"), f"{about['size']:,}"
    told = t("fig21.settings", corpus=corpus, size=size, rho=num(about["rho"]), tau=num(about["tau"]))
    return t.sentences(told, t("fig21.misfiled", share=percent(scene["misfiled"])) * bool(scene["misfiled"]))


def _source(scene: Scene, unfinished: str) -> Frame:
    """For the stamp, which cannot tell from the state what was trained on, or whether training is over."""
    return {
        "source": scene.t.sentences(unfinished, _settings_note(scene)),
        "invented": "1" * (scene.vectors.about.get("corpus") == "invented"),
    }


def _training_column(rows: int, unfinished: str) -> dict[str, list[str]]:
    """A CSV has no caption, so each of its rows says whether the whole figure is finished."""
    return {"training": ["unfinished" if unfinished else "complete"] * rows}


def _missing_methods_note(scene: Scene, ready: Container[str]) -> str:
    """A sentence that names the methods that are not drawn yet. It is empty if all are ``ready``."""
    missing = [_name(scene, method) for method in scene.vectors.methods if method not in ready]
    return scene.t("fig21.unfinished", methods=scene.t.listing(missing)) if missing else ""


@follows("methods", "learners")
def _cells(scene: Scene) -> Frame:
    columns = cells.compute(scene)["cells"]
    return {f"cells:{method}": columns for method in scene.vectors.methods}


@follows("tables", "start", "misfiled")
def _similarities(scene: Scene) -> Frame:
    marks, tables, frame = scene.marks, scene.vectors.tables, {}
    unfinished = _missing_methods_note(scene, tables)
    for method in scene.vectors.methods:
        means = np.full((len(marks), len(marks)), np.nan)
        if method in tables:
            cosines = tables[method].similarity_matrix(scene.hierarchy.words)
            if marks.collapsed:
                np.fill_diagonal(cosines, np.nan)
            totals, pairs = (
                marks.sums(marks.sums(x).T) for x in (np.nan_to_num(cosines), 1.0 - np.isnan(cosines))
            )
            means = totals / np.where(pairs > 0, pairs, np.nan)
        # GloVe's vectors share a large common part, so its blocks would not show on a scale from 0.
        least = min(np.floor(100 * np.nanmin(means, initial=1) + 1e-6) / 100, 0.99)
        frame[f"cells:{method}"] = {"cosine": means.ravel(), "shade": (means.ravel() - least) / (1 - least)}
        frame[f"cells:{method}"] |= _training_column(means.size, unfinished)
        frame[f"ends:{method}"] = {"y": [len(marks) - 0.5, -0.5], "text": [f"{least + 0.0:.2g}", "1"]}
    t = scene.t
    start = t(f"fig21.from_{scene['start']}")
    collapsed = scene.collapse_note("fig2.collapsed")
    caption = t.sentences(t("fig21.caption"), unfinished, _settings_note(scene), start, collapsed)
    return frame | _source(scene, unfinished) | {"caption": caption}


def _view_matrices(plots: FigurePlots) -> None:
    scene, count = plots.scene, len(plots.scene.marks)
    edge, thin, ramp = count - 0.5, count / 30, plots.palette.ramp
    for at, method in enumerate(scene.vectors.methods):
        across, down = (-0.5 - 1.5 * thin, edge + 8 * thin), (edge + 1.5 * thin, -0.5 - thin)
        chart = plots.chart(across, down, name=method * bool(at))
        chart.heading(_name(scene, method))
        colour_strips(chart, thin)
        chart.colour_bar(ramp, {}, (edge + thin, edge + 2 * thin, edge, -0.5))
        chart.text(f"ends:{method}", 10, x=edge + 2 * thin, text_align="left", x_offset=2)
        fill = mapped("shade", plots.mapper(ramp, 0, 1))
        cell = bk.Rect(x="x", y="y", width=0.96, height=0.96, fill_color=fill, line_color=None)
        chart.draw(f"cells:{method}", cell, ["label", "cosine"], pick=True)
        chart.numbers(f"cells:{method}", "label", "cosine", "training")
    if _has_key(scene):
        _key(plots)


@follows("tables", "start", "misfiled", "word", "learners")
def _maps(scene: Scene) -> Frame:
    t, h, maps, frame, stresses = scene.t, scene.hierarchy, scene.vectors.maps, {}, []
    colours, notes = _category_colours(scene), []
    unfinished = _missing_methods_note(scene, maps)
    for method in scene.vectors.methods:
        words, points = (
            (list(maps[method].words), maps[method].points) if method in maps else ([], np.zeros((0, 2)))
        )
        x, y = (points / max(np.hypot(*points.T).max(initial=0), 1e-12)).T
        frame[f"points:{method}"] = {
            "x": x,
            "y": y,
            "label": [scene.translate(word) for word in words],
            "colour": [colours[at] for at in h.indices(words)],
            "pick": [f"word={word}" for word in words],
            **_training_column(len(words), unfinished),
        }
        own = [at for at, word in enumerate(words) if h.index(word) == scene.word_index]
        frame[f"chosen:{method}"] = {
            "x": x[own],
            "y": y[own],
            "text": [clip(scene.translate(scene["word"]))] * len(own),
        }
        if method in maps:
            stresses.append(f"{_name(scene, method)} {maps[method].stress:.2f}")
            if maps[method].note:
                notes.append(t("fig22.note", method=_name(scene, method), note=t.message(maps[method].note)))
    caption = t.sentences(t("fig22.caption", stresses=t.listing(stresses) or "–"), unfinished, *notes)
    return frame | _source(scene, unfinished) | {"caption": caption}


def _view_maps(plots: FigurePlots) -> None:
    scene, ink = plots.scene, plots.palette.ink
    for at, method in enumerate(scene.vectors.methods):
        chart = plots.chart(
            bk.DataRange1d(range_padding=0), bk.DataRange1d(range_padding=0), name=method * bool(at)
        )
        chart.plot.update(match_aspect=True, background_fill_color=plots.palette.wash)
        chart.heading(_name(scene, method))
        chart.dots({"x": [-1.25, 1.25], "value": [-1.25, 1.25]}, fill_color=None, line_color=None)
        size = 6 if scene.marks.collapsed else 10
        chart.dots(
            f"points:{method}", ["label", "x", "y"], size, True, y="y", fill_alpha=0.85, line_width=0.5
        )
        chart.numbers(f"points:{method}", "label", "x", "y", "training")
        chart.dots(f"chosen:{method}", size=size + 4, y="y", fill_color=None, line_color=ink, line_width=1.5)
        chart.text(f"chosen:{method}", colour=ink, text_baseline="bottom", y_offset=-8)
    if _has_key(scene):
        _key(plots)


def _series(learner: str) -> dict[str, str]:
    return {"random": learner, "seeded": f"{learner} seeded", "heat": "heat", "one-hot": "one-hot"}


@follows("curves", "misfiled", "learners")
def _recovery(scene: Scene) -> Frame:
    t, curves, frame = scene.t, scene.vectors.curves, {}
    whole = curves is not None
    sizes, known = (np.array(curves.sizes), curves.scores) if curves else (np.zeros(0), {})
    for learner in _learners(scene):
        for kind, method in _series(learner).items():
            scores = known.get(method, np.full((1, len(sizes)), np.nan))
            mean, least, most = scores.mean(axis=0), scores.min(axis=0), scores.max(axis=0)
            done = ~np.isnan(mean)  # with all its seeds
            whole &= done.all()
            label = (
                f"{_name(scene, learner)}, {t(f'fig23.{kind}')}" if learner in method else t(f"fig23.{kind}")
            )
            columns = {
                "tokens": sizes[done],
                "score": mean[done],
                "least": least[done],
                "greatest": most[done],
            }
            frame[f"score:{method}"] = columns | {"label": [label] * int(done.sum())}
    unfinished = "" if whole else t("fig23.unfinished")
    for series in frame.values():
        series.update(_training_column(len(series["score"]), unfinished))
    caption = t(
        "fig23.caption",
        seeds=scene.vectors.about.get("seeds", "–"),
        chance=percent(curves.chance) if curves else "–",
    )
    caption = t.sentences(caption, unfinished, _settings_note(scene))
    return frame | _source(scene, unfinished) | {"caption": caption}


def _view_recovery(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    colours = {
        "random": palette.category(0),
        "seeded": palette.category(3),
        "heat": palette.ink,
        "one-hot": palette.muted,
    }
    dashes, count = {"heat": [6, 4], "one-hot": [2, 3]}, len(_learners(plots.scene))
    for at, learner in enumerate(_learners(plots.scene)):
        keyed = at < 2 or count < 4  # a second row needs no key of its own
        heights = -0.03, 1.36 if keyed else 1.06
        chart = plots.chart(bk.DataRange1d(range_padding=0.06), heights, name=learner * at, log="x")
        chart.heading(_name(plots.scene, learner))
        chart.axis("below", t("fig23.x"), formatter=bk.NumeralTickFormatter(format="0,0"))
        chart.dots({"x": [len(plots.scene.hierarchy)], "value": [0]}, fill_color=None, line_color=None)
        chart.axis("left", t("fig23.y"), UNIT_TICKS, bounds=(0, 1))
        for kind, method in reversed(_series(learner).items()):
            source, colour = f"score:{method}", colours[kind]
            if kind not in dashes:
                chart.draw(
                    source,
                    bk.VArea(x="tokens", y1="least", y2="greatest", fill_color=colour, fill_alpha=0.15),
                )
            chart.line(
                source,
                colour,
                width=1.5 if kind in dashes else 2.5,
                x="tokens",
                y="score",
                line_dash=dashes.get(kind, []),
            )
            tip = ["label", "tokens", "score", "least", "greatest"]
            chart.dots(
                source,
                tip,
                3 if kind in dashes else 7,
                x="tokens",
                y="score",
                fill_color=colour,
                line_color=None,
            )
            chart.numbers(source, *tip, "training")
        marks = {"heat": "╌", "one-hot": "┄"}
        chart.key(
            [
                (f"{marks.get(kind, '—')} {t(f'fig23.{kind}')}", colours[kind])
                for kind in ("seeded", "random", "heat", "one-hot")
                if keyed
            ],
            top=0,
        )


def _recovery_boxes(scene: Scene) -> list[PlotBox]:
    count = len(_learners(scene))
    return [PlotBox((360, 295)[at // 2], at // 2) if count == 4 else PlotBox(380) for at in range(count)]


_TRAINING_KEYS = ("context", "negatives", "subsample")
_on_second_page = partial(
    FigureSpec, pages=("vectors",), draws="corpus", drawn_for=("methods",), printed=_TRAINING_KEYS
)
SIMILARITIES = _on_second_page(
    "vector-matrices",
    [_cells, _similarities],
    _view_matrices,
    _boxes,
    controls=("learners", "start"),
    printed=(*_TRAINING_KEYS, "start"),
)
MAPS = _on_second_page("vector-maps", [_maps], _view_maps, _boxes)
RECOVERY = _on_second_page(
    "recovery", [_recovery], _view_recovery, _recovery_boxes, controls=("learners", "misfiled")
)
