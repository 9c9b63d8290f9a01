"""Figure 29, "level-parts": a word's embedding, written out as a sum of one part for each level.

The rows run from the constant part, through the levels from the coarsest to the finest, to their sum. All
rows have the same scale. A part is what the modes of one band of figure 6 contribute. If they all have one λ,
it keeps its shape and is only multiplied by exp(−τλ). Otherwise a row shows how much of its length is left.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from bokeh import models as bk
from bokeh.transform import dodge

from trajlift_core import kernel
from trajlift_core.common.arrays import Floats
from trajlift_core.common.defaults import RHO

from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene, cached_by
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ...text import num, percent

_HEADING_ROOM = 0.31  # above each row, in units of heat
_PIXELS_PER_UNIT, _AXIS_PIXELS, _MOST_PIXELS = 100, 90, 720
_HEADINGS_WIDTH = 400  # pixels, for a row's name beside its longest factor
_NEGLIGIBLE = 1e-12


def _levels(scene: Scene) -> list[int]:
    """The level of each part, coarsest first. The level of the whole list stands for the constant part."""
    h = scene.hierarchy
    splitting = [level for level in range(h.depth) if len(h.sizes(level)) > len(h.sizes(level + 1))]
    return [h.depth, *reversed(splitting)]


def _row_names(scene: Scene) -> list[str]:
    _, *levels = _levels(scene)
    named = (scene.t("fig-level-parts.part", level=scene.level_label(level)) for level in levels)
    return [scene.t("fig-level-parts.constant"), *named]


def _row_subjects(scene: Scene) -> list[float]:
    """The constant part and the sum are of no level."""
    return [np.nan, *map(scene.subjects.level, _levels(scene)[1:]), np.nan]


class _Rows(NamedTuple):
    """Heights on the plot's one y axis, for each part and then for the sum."""

    headings: Floats
    zeros: Floats
    bottom: float


@cached_by()
def _rows(scene: Scene) -> _Rows:
    """Room for the bars of any word at τ = 0, which is when they are longest."""
    scene, starts = scene.replace(rho=RHO), scene.marks.starts
    parts = [scene.diffusion.band_heat(scene.hierarchy.words[word], 0)[0, _levels(scene)] for word in starts]
    bars = np.array([scene.marks.slots(own, word) for own, word in zip(parts, starts, strict=True)])
    above = np.append(bars.max(axis=(0, 2)), 1)
    below = np.append(-bars.min(axis=(0, 2)).clip(max=0), 0)
    ends = -np.cumsum(_HEADING_ROOM + above + below)
    return _Rows(ends + below + above + _HEADING_ROOM / 2.4, ends + below, float(ends[-1]))


class _Start(NamedTuple):
    parts: Floats  # (rows, N), at τ = 0
    rates: Floats  # for each part, the λ at which it begins to fade


@cached_by("rho", "word")
def _start(scene: Scene) -> _Start:
    diffusion, word, levels = scene.diffusion, scene["word"], _levels(scene)
    return _Start(diffusion.band_heat(word, 0)[0, levels], diffusion.band_rates(word)[levels])


def _sources(scene: Scene) -> list[str]:
    return [*(f"part:{row}" for row in range(len(_levels(scene)))), "sum"]


@follows()
def _places(scene: Scene) -> Frame:
    places = {"x": np.arange(len(scene.slot_labels)), "label": scene.slot_labels}
    picks = ["", *scene.mark_picks] if scene.marks.collapsed else scene.mark_picks
    return dict.fromkeys(_sources(scene), places | {"pick": picks})


@follows("word")
def _subjects(scene: Scene) -> Frame:
    """A bar stands for its word and for its row's level."""
    slots = scene.slot_subjects(scene.word_index)
    pairs = zip(_sources(scene), _row_subjects(scene), strict=True)
    return {source: {"subject": slots, "partner": np.full(len(slots), level)} for source, level in pairs}


@follows("rho", "word")
def _outlines(scene: Scene) -> Frame:
    """Each row as it is at τ = 0."""
    parts = _start(scene).parts
    bars = scene.marks.slots(np.vstack([parts, parts.sum(axis=0)]), scene.word_index)
    return {source: {"at_start": row.round(15)} for source, row in zip(_sources(scene), bars, strict=True)}


@follows_in_batches("rho", "tau", "word", over="tau")
def _fading(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    """The bars of each row at each τ, and the factor by which each part has shrunk."""
    t, start, names = scene.t, _start(scene), _row_names(scene)
    heats = scene.diffusion.heat([scene["word"]] * len(taus), taus)
    parts = scene.diffusion.band_heat(scene["word"], taus)[:, _levels(scene)]
    lengths = np.linalg.norm(start.parts, axis=1)
    is_empty = lengths < _NEGLIGIBLE  # as is the word part of a word that is alone in its category
    gains = kernel.heat(np.array(taus)[:, None], start.rates)
    scaled = gains[..., None] * start.parts
    keeps_shape = abs(parts - scaled).max(axis=-1) < _NEGLIGIBLE
    parts = np.where(keeps_shape[..., None], scaled, parts)  # the same values, without the rounding noise
    factors = np.where(keeps_shape, gains, np.linalg.norm(parts, axis=-1) / lengths.clip(_NEGLIGIBLE))
    factors[:, is_empty] = np.nan
    bars = scene.marks.slots(np.concatenate([parts, heats[:, None]], axis=1), scene.word_index)

    sources, word = _sources(scene), scene.translate(scene["word"])
    collapsed = scene.t.sentences(scene.collapse_note("fig-heat.collapsed"), scene.ticks_note())
    for k, tau in enumerate(taus):
        texts, shares = [], []
        for row, name in enumerate(names):
            if is_empty[row]:
                texts.append(t("fig-level-parts.empty"))
                continue
            kind = "fig-level-parts.factor" if keeps_shape[k, row] else "fig-level-parts.length"
            texts.append(t(kind, rate=num(start.rates[row]), factor=f"{factors[k, row]:.3f}"))
            if row:
                shares.append(t("fig-level-parts.share", share=percent(factors[k, row]), part=name))
        caption = t("fig-level-parts.caption", word=word, tau=num(tau), shares=t.listing(reversed(shares)))
        uneven = "" if keeps_shape[k].all() else t("fig-level-parts.uneven")
        yield {source: {"heat": row} for source, row in zip(sources, bars[k], strict=True)} | {
            "factors": {"factor": factors[k], "text": texts},
            "caption": t.sentences(caption, uneven, collapsed),
        }


@follows()
def _factor_places(scene: Scene) -> Frame:
    return {"factors": {"y": _rows(scene).headings[:-1], "label": _row_names(scene)}}


def _view(plots: FigurePlots) -> None:
    scene, t, palette = plots.scene, plots.t, plots.palette
    rows, count = _rows(scene), len(scene.slot_labels)
    left, right = -0.6, count - 0.4
    chart = plots.chart((left, right), (rows.bottom - 0.03, 0))
    chart.names(
        "below",
        scene.slot_labels,
        picks=_places.compute(scene)["sum"]["pick"],
        subjects=scene.slot_subjects(),
    )
    colours = [palette.muted, *map(palette.level, _levels(scene)[1:]), palette.heat[3]]

    first, *others = _row_names(scene)
    headings = [first, *(f"+ {name}" for name in others), f"= {t('fig-level-parts.sum')}"]
    text_colours = [*colours[:-1], palette.ink]
    columns = {"y": rows.headings, "text": headings, "colour": text_colours, "subject": _row_subjects(scene)}
    chart.text(columns, 12, "colour", bold=True, x=left, text_align="left")
    chart.text("factors", 12, palette.ink, x=right, text_align="right")
    chart.numbers("factors", "label", "factor")
    chart.key(
        [(t("fig-level-parts.key_outline"), palette.muted), (t("fig-level-parts.key_filled"), palette.muted)],
        on_page=False,
    )
    across: dict[str, Any] = {"x0": left, "x1": right, "y0": "y", "y1": "y"}
    chart.draw({"y": rows.zeros}, bk.Segment(**across, line_color=palette.rule))
    chart.draw({"y": rows.headings[-1:] + _HEADING_ROOM / 2.4}, bk.Segment(**across, line_color=palette.ink))

    for source, zero, colour in zip(_sources(scene), rows.zeros.tolist(), colours, strict=True):
        place: dict[str, Any] = {"x": "x", "width": 0.72, "bottom": zero}
        outline = bk.VBar(
            **place, top=dodge("at_start", zero), fill_color=None, line_color=colour, line_alpha=0.5
        )
        chart.draw(source, outline)
        bar = bk.VBar(**place, top=dodge("heat", zero), fill_color=colour, line_color=None)
        chart.draw(source, bar, ["label", "heat", "at_start"], pick=True)


def _boxes(scene: Scene) -> list[PlotBox]:
    height = min(round(_AXIS_PIXELS - _PIXELS_PER_UNIT * _rows(scene).bottom), _MOST_PIXELS)
    return [PlotBox(height, least_width=_HEADINGS_WIDTH)]


LEVEL_PARTS = FigureSpec(
    "level-parts", [_places, _subjects, _factor_places, _outlines, _fading], _view, _boxes, width="text"
)
