"""`show`: figures with the controls that they follow, ready for a notebook."""

import sys
from collections.abc import Iterable
from typing import Any

import panel as pn
from panel.io.notebook import load_notebook
from panel.viewable import Viewer

from trajlift_core import InputError

from ..drawing.controls import keys_for
from ..figures import FIGURES
from ..state import State
from .controls import Controls
from .figure import Figure

_CONTROLS_HEIGHT = 130  # pixels


class Exhibit(Viewer):
    """
    Attributes:
        state, figures, controls: The components, to use from Python.
    """

    def __init__(self, state: State, height: int) -> None:
        super().__init__()
        if not state.figure:
            raise InputError("Choose at least one.")
        specs = [FIGURES[number] for number in state.figure]
        keys = keys_for(specs)
        keys += [*["record"] * ("replay" in keys), *["pin"] * any(spec.ghosts for spec in specs), "reset"]
        self.state, self.controls = state, Controls(state, *keys)
        each = max(height - _CONTROLS_HEIGHT, 200)
        self.figures = [Figure(number, state, height=each) for number in state.figure]
        rows = [
            pn.Row(*self.figures[k : k + 2], sizing_mode="stretch_width", styles={"flex-wrap": "wrap"})
            for k in range(0, len(specs), 2)
        ]
        self._layout = pn.Column(*rows, self.controls, sizing_mode="stretch_width")

    def __panel__(self) -> pn.Column:
        return self._layout

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        _NOTEBOOK.load_scripts()
        return super()._repr_mimebundle_(include, exclude)


class _Notebook:
    """A kernel cannot know whether the tab still has Bokeh's scripts, so each output brings its own."""

    def __init__(self) -> None:
        self.loaded_in: int | None = None  # the cell's execution count

    def load_scripts(self, *, first_only: bool = False) -> None:
        shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        if not hasattr(shell, "kernel"):
            return
        if self.loaded_in is None:
            pn.extension(inline=True)
        elif first_only or self.loaded_in == shell.execution_count:
            return
        else:
            load_notebook(inline=True, enable_mathjax=False)
        self.loaded_in = shell.execution_count


_NOTEBOOK = _Notebook()


def show(
    figure: int | Iterable[int],
    *,
    hierarchy: Any = None,
    recalls: Any = None,
    height: int = 620,
    **state: object,
) -> Exhibit:
    """Live figures and their controls, as in ``show(4, rho=30)``. The keywords are those of `State`."""
    data = {"hierarchy": hierarchy if recalls is None else None, "recalls": recalls}
    exhibit = Exhibit(State(**data, **state | {"figure": figure}), height)
    _NOTEBOOK.load_scripts(first_only=True)  # for when it is shown inside a layout
    return exhibit
