"""Every figure is drawn here, in a folder for each subject. app/state/figure_names.py numbers them.

A module defines one figure, or a close family, and any `FigureSpec` at its top level is found. It has the
figure's parts, which are marked with ``@follows`` and compute columns from a scene, and its view, which draws
those columns on a `FigurePlots`.

On a long list, where a few categories open to show their words, a figure may take another form. That is in
the module beside it whose name ends in "_long_list". A series of numbers by group, such as the "cells" of
the figure "cosines", stays in the figure's CSV even where that form does not draw it. A figure's form for a
network, which is laid out by its edges, is in the module whose name ends in "_network".
"""

import importlib
import pkgutil
from dataclasses import replace

from ..drawing.copies import repeated
from ..drawing.marks import MOST_NETWORK_WORDS, marks_of
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..state import Dataset

_FORMS = ("_long_list", "_network")


def _find_figures(form: str = "") -> dict[int, FigureSpec]:
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.walk_packages(__path__, f"{__name__}.")
        if (found.name.endswith(form) if form else not found.name.endswith(_FORMS))
    ]
    figures = [
        value for module in modules for value in vars(module).values() if isinstance(value, FigureSpec)
    ]
    return {figure.number: figure for figure in sorted(figures, key=lambda figure: figure.number)}


def _around_chosen_word(figure: FigureSpec) -> FigureSpec:
    """Of a large network, a figure that shows no recall draws the chosen word's neighbourhood."""
    if figure.uses_sequence:
        return figure
    parts = [replace(part, follows=tuple(dict.fromkeys((*part.follows, "word")))) for part in figure.parts]
    return replace(figure, parts=parts)


_FOR_SHORT_LISTS = _find_figures()
_FOR_LONG_LISTS = _FOR_SHORT_LISTS | _find_figures("_long_list")
_NETWORK_FORMS = _find_figures("_network")
_FOR_NETWORKS = _FOR_SHORT_LISTS | _NETWORK_FORMS
_FOR_LARGE_NETWORKS = _FOR_LONG_LISTS | {
    number: _around_chosen_word(figure) for number, figure in _NETWORK_FORMS.items()
}


def figures_for(dataset: Dataset) -> dict[int, FigureSpec]:
    """Every figure by its number, in the form that suits the data. There is no other way to one."""
    if dataset.is_network:
        return _FOR_NETWORKS if len(dataset.hierarchy) <= MOST_NETWORK_WORDS else _FOR_LARGE_NETWORKS
    return _FOR_LONG_LISTS if marks_of(dataset).collapsed else _FOR_SHORT_LISTS


def chosen_figures(scene: Scene) -> list[FigureSpec]:
    """Those that are shown alone or on Explore. Each is repeated if the scene compares values."""
    return [repeated(figures_for(scene.dataset)[number], scene) for number in scene.chosen_figures]
