"""The figures that the baseline and the page of components both draw, in order.

The two pages import this list, so it has a module of its own that loads nothing else into their servers.
"""

COMPARED_FIGURES = (*range(1, 14), 24, 25, 26)
