"""The forms that some figures take on a long list, where a few categories open to show their words.

Each has the name and the number of the figure that it stands in for. A series of numbers by group, such as
figure 4's "cells", stays in the figure's CSV even where it is not drawn.
"""

from .convergence import CONVERGENCE
from .cosines import COSINES
from .graph import GRAPH
from .heat import HEAT
from .replay import REPLAY
from .trajectory import TRAJECTORY

LONG_LIST_FIGURES = {
    figure.number: figure for figure in (GRAPH, HEAT, COSINES, REPLAY, CONVERGENCE, TRAJECTORY)
}
