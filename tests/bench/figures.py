"""The figures that the baseline and the page of components both draw, in order.

The two pages import this list, so it has a module of its own that loads nothing else into their servers.
"""

COMPARED_FIGURES = (*range(1, 14), 24, 25, 26)
EXPLORED_FIGURES = (3, 2, 4, 5, 6, 11, 9)  # the baseline draws these instead if its link has ?explore=1
