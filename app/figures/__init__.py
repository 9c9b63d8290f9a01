"""The list of figures. Links name them by number, so a number never changes."""

from . import (
    filters,
    fit,
    graph,
    learning,
    matrices,
    pauses,
    pipeline,
    recalls,
    residuals,
    spectrum,
    times,
    xor,
)
from .base import Figure

# These hold no recalls beyond the sequence shown, so an offline file may carry them.
OFFLINE = (
    graph.GRAPH,
    matrices.WEIGHTS,
    graph.HEAT,
    matrices.COSINES,
    spectrum.SPECTRUM,
    filters.LOW_PASS,
    times.CURVES,
    times.REGIONS,
    pauses.PAUSE,
    residuals.SIZES,
    filters.BAND_PASS,
    residuals.SHARES,
    pipeline.PIPELINE,
    xor.XOR,
    learning.LEARNING,
    fit.FIT,
)
EXPLAINER = (*OFFLINE, recalls.DISTRIBUTION, recalls.SWITCHES, recalls.CLUSTERS, recalls.PATH)
VECTOR_NUMBERS = (21, 22, 23)  # the second page's, which loads only when opened
NUMBERS = (*(figure.number for figure in EXPLAINER), *VECTOR_NUMBERS)


def find(number: int) -> Figure:
    if number in VECTOR_NUMBERS:
        from ..vectors import FIGURES

        return FIGURES[VECTOR_NUMBERS.index(number)]
    return EXPLAINER[NUMBERS.index(number)]
