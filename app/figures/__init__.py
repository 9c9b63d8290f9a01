"""The list of figures. Links name them by number, so a number never changes."""

from . import (
    filters,
    fit,
    gathering,
    graph,
    heat,
    learning,
    matrices,
    path,
    pauses,
    pipeline,
    plane,
    recalls,
    replay,
    residuals,
    spectrum,
    times,
    vectors,
    xor,
)

FIGURES = {
    figure.number: figure
    for figure in (
        graph.GRAPH,
        matrices.WEIGHTS,
        heat.HEAT,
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
        recalls.DISTRIBUTION,
        recalls.SWITCHES,
        recalls.CLUSTERS,
        path.PATH,
        vectors.SIMILARITIES,
        vectors.MAPS,
        vectors.RECOVERY,
        replay.REPLAY,
        gathering.GATHERING,
        plane.PLANE,
    )
}
