"""The figures, in the form that they take on the default list."""

from trajlift_app import State
from trajlift_app.figures import figures_for

FIGURES = figures_for(State().dataset)
