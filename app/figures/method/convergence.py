"""Figure 25, "convergence": as τ grows, words drift together into their categories, and then into one point.

A word's *home* is its place in figure 1. It is drawn at the mean of all the homes, weighted by its heat. A
place is held as the complex number x + iy.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from bokeh import models as bk
from numpy.typing import ArrayLike

from trajlift_core.common.arrays import Floats

from ...drawing.figure_plots import FigurePlots
from ...drawing.graph_drawing import EXTENT, LABEL_STYLE, label_places
from ...drawing.graph_layout import arrange, graph_height
from ...drawing.scene import Scene, cached_by
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ...text import clip, num

_TRAIL_GRID = 1024  # the points of a trail are rounded to this grid, so that an offline file can pack them
_LEAST_OPACITY = 0.05  # a fainter name is left out


@cached_by()
def _homes(scene: Scene) -> np.ndarray:
    """Each word's place in figure 1."""
    layout = arrange(scene)
    return layout.x + 1j * layout.y


def centres_of_heat(scene: Scene, homes: np.ndarray, words: Sequence[str], times: ArrayLike) -> np.ndarray:
    """The centre of each word's heat at its own time, where ``homes`` has every word's place.

    Heat on a word whose place is NaN does not count.
    """
    is_drawn = ~np.isnan(homes)
    heats, homes = scene.diffusion.heat(words, times)[:, is_drawn], homes[is_drawn]
    return (heats @ homes.real + 1j * (heats @ homes.imag)) / heats.sum(axis=1)


def _centres(scene: Scene, taus: Sequence[float]) -> np.ndarray:
    """The centre of every word's heat, shaped (τ, words)."""
    words = scene.hierarchy.words
    centres = centres_of_heat(scene, _homes(scene), words * len(taus), np.repeat(taus, len(words)))
    return centres.reshape(len(taus), -1)


@cached_by("rho")
def _trail_times(scene: Scene) -> np.ndarray:
    """The times at which a trail has a point."""
    slowest = scene.diffusion.slowest
    return np.append(0, np.geomspace(0.2, 4 / slowest, 14))


@cached_by("rho")
def _trails(scene: Scene) -> np.ndarray:
    """A row for each word, with the points of its whole path. Each row ends in NaN, which breaks the line."""
    centres = _centres(scene, _trail_times(scene).tolist())
    places = np.round(centres.T * _TRAIL_GRID) / _TRAIL_GRID
    return np.pad(places, ((0, 0), (0, 1)), constant_values=np.nan)


@follows()
def _dot_names(scene: Scene) -> Frame:
    return {
        "words": {
            "label": scene.mark_labels,
            "colour": scene.mark_colours,
            "pick": scene.mark_picks,
            "subject": scene.mark_subjects,
        }
    }


@follows("rho")
def _trail_places(scene: Scene) -> Frame:
    """The x of the whole trails. `_drift` gives their y, with NaN for the points that τ has not reached."""
    return {"trails": {"x": _trails(scene).real.ravel()}}


class _Tier(NamedTuple):
    """The groups of one level, whose names replace those of their members once the members have met."""

    averaging: np.ndarray  # shaped (groups, words); it turns the words' places into the groups' mean places
    names: list[str]
    subjects: Floats


@cached_by("lang")
def _tiers(scene: Scene) -> list[_Tier]:
    """The words, then each level that has fewer groups than the one before, and last the whole list."""
    h = scene.hierarchy
    tiers = [_Tier(np.eye(len(h)), scene.mark_labels, scene.mark_subjects)]
    for level in range(1, h.depth):
        count = len(h.sizes(level))
        if 1 < count < len(tiers[-1].names):
            members = np.arange(count)[:, None] == h.group_ids(level)
            names = [scene.translate(name) for name in scene.dataset.names(level)]
            tiers.append(
                _Tier(members / members.sum(1)[:, None], names, scene.subjects.groups(level, range(count)))
            )
    return [
        *tiers,
        _Tier(np.full((1, len(h)), 1 / len(h)), [scene.t("fig-convergence.all")], np.array([np.nan])),
    ]


@cached_by("lang", "large")
def _name_styles(scene: Scene) -> dict[str, np.ndarray]:
    """The columns of the names that τ does not change. The words come first, and then their groups."""
    tiers = _tiers(scene)
    group_count = sum(len(tier.names) for tier in tiers[1:])
    of_words = label_places(scene)
    of_groups: dict[str, Any] = {
        "anchor": ["bottom_center"] * group_count,
        "dx": [0] * group_count,
        "dy": [-17 * scene.zoom] * group_count,
    }
    return {column: np.append(of_words[column], values) for column, values in of_groups.items()} | {
        "text": np.array([clip(name) for tier in tiers for name in tier.names]),
        "subject": np.concatenate([tier.subjects for tier in tiers]),
        "pick": np.array(scene.mark_picks + [""] * group_count),
        "weight": np.array(["normal"] * len(scene.marks) + ["bold"] * group_count),
    }


def _name_places(scene: Scene, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every name's place and opacity, each shaped (τ, names).

    A group's name appears when its members have met, and fades when the group itself meets its neighbours.
    """
    tiers = _tiers(scene)
    # Names cross-fade while a group's spread falls from `far` to `near`, as shares of its spread at home.
    near, far = (0.55, 0.8) if arrange(scene).ring else (0.3, 0.5)
    # Row 0 holds the homes, and each further row is for one τ.
    places = [np.vstack([_homes(scene), centres]) @ tier.averaging.T for tier in tiers]
    opacities = [np.ones(places[0].shape)]
    for below, parents in enumerate(tiers[1:]):
        # For each lower tier, which of its groups lies in which parent.
        belongs = [tier.averaging @ parents.averaging.T > 0 for tier in tiers[: below + 1]]
        spread = abs(places[below] - places[below + 1] @ belongs[below].T) @ belongs[below]
        share = spread / (spread[0] + 1e-12)
        apart = np.where(spread[0] > 1e-9, ((share - near) / (far - near)).clip(0, 1), 1)
        opacities = [np.minimum(opacity, apart @ belongs[k].T) for k, opacity in enumerate(opacities)]
        opacities.append(1 - apart)
    return np.hstack(places)[1:], np.hstack(opacities)[1:].round(2)


@follows_in_batches("rho", "tau", over="tau")
def _drift(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    """Where the dots and the names are at each τ, and the trails behind the dots."""
    t = scene.t
    centres = _centres(scene, taus)
    trails = _trails(scene)
    trail_times = _trail_times(scene)
    places, alphas = _name_places(scene, centres)
    styles = _name_styles(scene)
    for k, tau in enumerate(taus):
        passed = np.searchsorted(trail_times, tau, "right")  # how many points of each trail are behind it
        shown = alphas[k] > _LEAST_OPACITY
        labels = {"x": places[k].real.round(3), "y": places[k].imag.round(3), "alpha": alphas[k]} | styles
        yield {
            "words": {"x": centres[k].real, "y": centres[k].imag},
            "trails": {"y": np.where(np.arange(trails.shape[1]) < passed, trails.imag, np.nan).ravel()},
            "tips": {  # from the last point that was passed to the dot
                "x0": trails[:, passed - 1].real,
                "y0": trails[:, passed - 1].imag,
                "x1": centres[k].real,
                "y1": centres[k].imag,
            },
            "names": {name: column[shown].tolist() for name, column in labels.items()},
            "caption": t("fig-convergence.caption", tau=num(tau)),
        }


def _view(plots: FigurePlots) -> None:
    scene, palette = plots.scene, plots.palette
    homes = _homes(scene)
    chart = plots.chart(EXTENT, EXTENT[::-1])
    faint: dict[str, Any] = {"line_color": palette.muted, "line_alpha": 0.35}
    chart.dots({"x": homes.real, "y": homes.imag}, size=5, y="y", fill_color=None, **faint)
    chart.draw("trails", bk.Line(x="x", y="y", **faint))
    chart.draw("tips", bk.Segment(x0="x0", y0="y0", x1="x1", y1="y1", **faint))
    chart.dots("words", ["label", "x", "y"], arrange(scene).node, pick=True, y="y")
    chart.text(
        "names",
        10 if len(homes) > 20 else 11,
        palette.ink,
        pick=True,
        text_alpha="alpha",
        text_font_style={"field": "weight"},
        **LABEL_STYLE,
    )


CONVERGENCE = FigureSpec(
    "convergence",
    [_dot_names, _trail_places, _drift],
    _view,
    lambda scene: [PlotBox(graph_height(scene))],
    width="square",
)
