"""The figures, in the form that they take on the default list."""

from trajlift_app import State
from trajlift_app.figures import figures_for
from trajlift_app.state.figure_names import FIGURE_NUMBERS


class ByNameOrNumber(dict):
    """Its keys are the figures' numbers, and a figure's name finds the same entry."""

    def __missing__(self, name):
        return self[FIGURE_NUMBERS[name]]


FIGURES = ByNameOrNumber(figures_for(State().dataset))
