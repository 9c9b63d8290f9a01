"""Every figure. Each module here defines one, or a close family, and app/state/figure_names.py numbers them.

Any `FigureSpec` at the top level of a module is found. A module has the figure's parts, which are marked with
``@follows`` and compute columns from a scene, and its view, which draws those columns on a `FigurePlots`.
"""

import importlib
import pkgutil

from ..drawing.marks import marks_of
from ..drawing.spec import FigureSpec
from ..state import Dataset
from .long_lists import LONG_LIST_FIGURES


def _find_figures() -> dict[int, FigureSpec]:
    modules = [
        importlib.import_module(f"{__name__}.{found.name}")
        for found in pkgutil.iter_modules(__path__)
        if not found.ispkg
    ]
    figures = [
        value for module in modules for value in vars(module).values() if isinstance(value, FigureSpec)
    ]
    return {figure.number: figure for figure in sorted(figures, key=lambda figure: figure.number)}


_FOR_SHORT_LISTS = _find_figures()
_FOR_LONG_LISTS = _FOR_SHORT_LISTS | LONG_LIST_FIGURES


def figures_for(dataset: Dataset) -> dict[int, FigureSpec]:
    """Every figure by its number, in the form that suits the list's length. There is no other way to one."""
    return _FOR_LONG_LISTS if marks_of(dataset).collapsed else _FOR_SHORT_LISTS
