"""Every figure is drawn here, in a folder for each subject. app/state/figure_names.py numbers them.

A module defines one figure, or a close family, and any `FigureSpec` at its top level is found. It has the
figure's parts, which are marked with ``@follows`` and compute columns from a scene, and its view, which draws
those columns on a `FigurePlots`.

On a long list, where a few categories open to show their words, a figure may take another form. That is in
the module beside it whose name ends in "_long_list". A series of numbers by group, such as the "cells" of
the figure "cosines", stays in the figure's CSV even where that form does not draw it.
"""

import importlib
import pkgutil

from ..drawing.marks import marks_of
from ..drawing.spec import FigureSpec
from ..state import Dataset


def _find_figures(*, long_list: bool) -> dict[int, FigureSpec]:
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.walk_packages(__path__, f"{__name__}.")
        if found.name.endswith("_long_list") == long_list
    ]
    figures = [
        value for module in modules for value in vars(module).values() if isinstance(value, FigureSpec)
    ]
    return {figure.number: figure for figure in sorted(figures, key=lambda figure: figure.number)}


_FOR_SHORT_LISTS = _find_figures(long_list=False)
_FOR_LONG_LISTS = _FOR_SHORT_LISTS | _find_figures(long_list=True)


def figures_for(dataset: Dataset) -> dict[int, FigureSpec]:
    """Every figure by its number, in the form that suits the list's length. There is no other way to one."""
    return _FOR_LONG_LISTS if marks_of(dataset).collapsed else _FOR_SHORT_LISTS
