"""Figure 25: each word at the heat-weighted mean of figure 1's places, which are held as complex numbers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from bokeh import models as bk

from ..drawing.figure_plots import FigurePlots
from ..drawing.graph_drawing import EXTENT, LABEL_STYLE, label_places
from ..drawing.graph_layout import arrange, graph_height
from ..drawing.scene import Scene, cached_by
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ..text import clip, num

_MOST_DOTS, _ROSETTE = 600, 0.022


@cached_by()
def _homes(scene: Scene) -> np.ndarray:
    layout = arrange(scene)
    return layout.x + 1j * layout.y


@cached_by()
def _rosettes(scene: Scene) -> np.ndarray | None:
    """Where figure 1 draws categories, each word's offset from its category. Those of one sum to zero."""
    marks = scene.marks
    if marks.level != 1 or marks.merged or len(marks.of) > _MOST_DOTS:
        return None
    turns = (np.arange(len(marks.of)) - marks.starts[marks.of]) / marks.sizes[marks.of]
    return _ROSETTE * np.exp(2j * np.pi * turns) * (marks.sizes[marks.of] > 1)


def _centres(scene: Scene, taus: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """For each τ and mark, where its first word's heat is centred, and what is left of that word's offset."""
    marks, rows = scene.marks, np.arange(len(scene.marks))
    words = [scene.hierarchy.words[at] for at in marks.starts]
    heats = scene.diffusion.heat(words * len(taus), np.repeat(taus, len(words))).reshape(
        len(taus), len(words), -1
    )
    totals = heats.sum(axis=-1)
    own, sibling = (heats[:, rows, at] for at in (marks.starts, marks.starts + (marks.sizes > 1)))
    return marks.sums(heats) @ _homes(scene) / totals, (own - sibling) / totals


@cached_by("rho")
def _knots(scene: Scene) -> np.ndarray:
    """The times at which a trail has a point."""
    slowest = scene.diffusion.eigenvalues[1]
    return np.append(0, np.geomspace(0.2, 4 / slowest, 14 if len(scene.hierarchy) <= _MOST_DOTS else 5))


@cached_by("rho")
def _trails(scene: Scene) -> np.ndarray:
    """A row for each mark, which a NaN ends."""
    places = np.round(_centres(scene, _knots(scene).tolist())[0].T * 1024) / 1024
    return np.pad(places, ((0, 0), (0, 1)), constant_values=np.nan)


def _dots(scene: Scene) -> np.ndarray:
    """The word that each dot stands for."""
    return scene.marks.starts if _rosettes(scene) is None else np.arange(len(scene.hierarchy))


@follows()
def _names(scene: Scene) -> Frame:
    words, colours = [scene.hierarchy.words[at] for at in _dots(scene)], scene.mark_colours
    return {
        "words": {
            "label": [*map(scene.translate, words)],
            "colour": [colours[mark] for mark in scene.marks.of[_dots(scene)]],
            "pick": [f"word={word}" for word in words],
        }
    }


@follows("rho")
def _paths(scene: Scene) -> Frame:
    return {"trails": {"x": _trails(scene).real.ravel()}}


@cached_by("lang")
def _groups(scene: Scene) -> list[tuple[np.ndarray, list[str]]]:
    """From the marks up to the whole list: a matrix that averages marks into groups, and their names."""
    h, marks = scene.hierarchy, scene.marks
    levels = [(np.eye(len(marks)), scene.mark_labels)]
    for level in () if marks.merged else range(marks.level + 1, h.depth):
        if 1 < len(h.sizes(level)) < len(levels[-1][1]):
            members = np.arange(len(h.sizes(level)))[:, None] == h.group_ids(level)[marks.starts]
            levels.append(
                (members / members.sum(1)[:, None], [*map(scene.translate, scene.dataset.names(level))])
            )
    return [*levels, (np.full((1, len(marks)), 1 / len(marks)), [scene.t("fig25.all")])]


@cached_by("lang", "large")
def _label_styles(scene: Scene) -> dict[str, np.ndarray]:
    """For the marks' names, and then their groups'."""
    levels = _groups(scene)
    own, others = label_places(scene), sum(len(names) for _, names in levels[1:])
    style: dict[str, Any] = {
        "anchor": ["bottom_center"] * others,
        "dx": [0] * others,
        "dy": [-17 * scene.zoom] * others,
    }
    return {name: np.append(own[name], rest) for name, rest in style.items()} | {
        "text": np.array([clip(name) for _, names in levels for name in names]),
        "pick": np.array([*scene.mark_picks, *[""] * others]),
        "weight": np.array(["normal"] * len(scene.marks) + ["bold"] * others),
    }


def _labels(scene: Scene, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every name's place and opacity at each τ. It shows from when its members meet until its group does."""
    levels, (near, far) = _groups(scene), (0.55, 0.8) if arrange(scene).ring else (0.3, 0.5)
    places = [np.vstack([_homes(scene), centres]) @ means.T for means, _ in levels]
    shown = [np.ones(places[0].shape)]
    for level, (parents, _) in enumerate(levels[1:]):
        belongs = levels[level][0] @ parents.T > 0
        spread = abs(places[level] - places[level + 1] @ belongs.T) @ belongs
        apart = np.where(
            spread[0] > 1e-9, ((spread / (spread[0] + 1e-12) - near) / (far - near)).clip(0, 1), 1
        )
        shown = [np.minimum(own, apart @ (levels[k][0] @ parents.T > 0).T) for k, own in enumerate(shown)]
        shown.append(1 - apart)
    return np.hstack(places)[1:], np.hstack(shown)[1:].round(2)


@follows_in_batches("rho", "tau", over="tau")
def _gathering(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    t, (centres, left), offsets = scene.t, _centres(scene, taus), _rosettes(scene)
    dots = centres if offsets is None else centres[:, scene.marks.of] + left[:, scene.marks.of] * offsets
    trails, knots, (places, alphas) = _trails(scene), _knots(scene), _labels(scene, centres)
    fixed = _label_styles(scene)
    note = scene.collapse_note("fig25.first_words" if offsets is None else "fig25.rosettes")
    for k, tau in enumerate(taus):
        passed, shown = np.searchsorted(knots, tau, "right"), alphas[k] > 0.05
        labels = {"x": places[k].real.round(3), "y": places[k].imag.round(3), "alpha": alphas[k]} | fixed
        yield {
            "words": {"x": dots[k].real, "y": dots[k].imag},
            "trails": {"y": np.where(np.arange(trails.shape[1]) < passed, trails.imag, np.nan).ravel()},
            "tips": {
                "x0": trails[:, passed - 1].real,
                "y0": trails[:, passed - 1].imag,
                "x1": centres[k].real,
                "y1": centres[k].imag,
            },
            "names": {name: column[shown].tolist() for name, column in labels.items()},
            "caption": t.sentences(t("fig25.caption", tau=num(tau)), note),
        }


def _view(plots: FigurePlots) -> None:
    scene, palette, homes = plots.scene, plots.palette, _homes(plots.scene)
    chart = plots.chart(EXTENT, EXTENT[::-1])
    faint: dict[str, Any] = {"line_color": palette.muted, "line_alpha": 0.35}
    chart.dots({"x": homes.real, "y": homes.imag}, size=5, y="y", fill_color=None, **faint)
    chart.draw("trails", bk.Line(x="x", y="y", **faint))
    chart.draw("tips", bk.Segment(x0="x0", y0="y0", x1="x1", y1="y1", **faint))
    few = _rosettes(scene) is None
    outline = {} if few else {"line_color": None}
    chart.dots("words", ["label", "x", "y"], arrange(scene).node if few else 4, True, y="y", **outline)
    chart.text(
        "names",
        11 - (len(homes) > 20),
        palette.ink,
        pick=True,
        text_alpha="alpha",
        text_font_style={"field": "weight"},
        **LABEL_STYLE,
    )


GATHERING = FigureSpec(
    "convergence",
    [_names, _paths, _gathering],
    _view,
    lambda scene: [PlotBox(graph_height(scene))],
    width="square",
)
