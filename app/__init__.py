"""The TrajLift explainer. Its public surface is `show`, the ``trajlift`` command and the links."""

from collections.abc import Iterable
from typing import Any

__all__ = ["show"]


def show(
    figure: int | Iterable[int],
    *,
    hierarchy: Any = None,
    recalls: Any = None,
    height: int = 620,
    **state: object,
) -> Any:
    """A live figure for Jupyter, as in ``show(4, rho=30)``. The keywords are those of a link."""
    from .notebook import live_figure

    return live_figure(
        [figure] if isinstance(figure, int) else list(figure), hierarchy, recalls, height, state
    )
