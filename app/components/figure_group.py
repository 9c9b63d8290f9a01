"""`show`: figures with the controls that they follow, ready for a notebook."""

import sys
from collections.abc import Iterable
from typing import Any

import panel as pn
import param
from panel.io.notebook import load_notebook
from panel.viewable import Viewer

from trajlift_core import InputError

from ..drawing.controls import keys_for
from ..drawing.scene import Scene
from ..figures import chosen_figures
from ..state import State
from .controls import Controls
from .figure import Figure

_CONTROLS_HEIGHT = 130  # pixels


class FigureGroup(Viewer):
    """What `show` gives: figures, two to a row, over the controls that they follow."""

    state = param.ClassSelector(class_=State, constant=True, doc="The state that they all share.")
    figures = param.List(item_type=Figure, constant=True, doc="The figures, in order.")
    controls = param.ClassSelector(class_=Controls, constant=True, doc="The controls.")

    def __init__(self, state: State, height: int) -> None:
        if not state.figure:
            raise InputError("Choose at least one.")
        specs = chosen_figures(Scene.of(state))
        keys = keys_for(specs)
        if any("record" in spec.controls for spec in specs):
            keys.append("record")
        if any(spec.ghosts for spec in specs):
            keys.append("pin")
        figures = [
            Figure(number, state, height=max(height - _CONTROLS_HEIGHT, 200)) for number in state.figure
        ]
        super().__init__(state=state, figures=figures, controls=Controls(state, *keys, "reset"))
        per_row = 1 if state.each else 2
        rows = [
            pn.Row(
                *figures[first : first + per_row], sizing_mode="stretch_width", styles={"flex-wrap": "wrap"}
            )
            for first in range(0, len(figures), per_row)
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
        self.loaded_in: int | None = None  # the execution count of the cell that last brought the scripts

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
    figure: int | str | Iterable[int | str],
    *,
    hierarchy: Any = None,
    recalls: Any = None,
    height: int = 620,
    **state: object,
) -> FigureGroup:
    """Make live figures with the controls that they follow, for a notebook or a Panel layout.

    Args:
        figure: A figure's name or number, or several of them. docs/links.md lists them.
        hierarchy: The user's own `Hierarchy`. By default the words are those of HKLLT.
        recalls: The user's own `Recalls`. They bring their hierarchy, so ``hierarchy`` is then ignored.
        height: Of a row of figures with the controls, in pixels.
        **state: Any other parameters of `State`, such as ``rho=30``.

    Returns:
        A Panel component with the attributes ``figures``, ``controls`` and ``state``.

    Examples:
        >>> shown = show("cosines", rho=30)
        >>> shown.state.rho, shown.controls.keys
        (30.0, ['rho', 'tau', 'word', 'reset'])
    """
    data = {"hierarchy": hierarchy if recalls is None else None, "recalls": recalls}
    group = FigureGroup(State(**data, **state | {"figure": figure}), height)
    _NOTEBOOK.load_scripts(first_only=True)  # for when it is shown inside a layout
    return group
