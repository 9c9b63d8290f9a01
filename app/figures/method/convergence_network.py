"""Figure 25 on a network: as τ grows, the edges pull the words together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...drawing import network_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.network_map import map_of_word
from ...drawing.network_names import name_columns
from ...drawing.scene import Scene
from ...drawing.spec import Frame, follows, follows_in_batches
from ...text import num
from . import convergence

_MOST_NAMED = 30  # placing names takes most of a frame's time
_GRID = 1024  # the ends of the edges are rounded to it, so that an offline file can pack them


@follows()
def _places(scene: Scene) -> Frame:
    nodes = drawing.node_columns(scene, map_of_word(scene))
    return {"homes": {name: nodes.pop(name) for name in "xy"}, "words": nodes}


@follows_in_batches("rho", "tau", over="tau")
def _drift(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    t, layout = scene.t, map_of_word(scene)
    words = [scene.hierarchy.words[word] for word in layout.words]
    note = drawing.map_note(scene, layout)
    note = note and t.sentences(note, t("network.drawn_only"))
    for tau in taus:
        places = convergence.centres_of_heat(scene, layout.homes, words, tau)
        rounded = (places * _GRID).round() / _GRID
        yield {
            "words": {"x": places.real, "y": places.imag},
            "edges": drawing.edge_ends(layout, places=rounded),
            "names": name_columns(scene, layout, places=rounded, most=_MOST_NAMED),
            "caption": t.sentences(t("fig-convergence.network", tau=num(tau)), note),
        }


def _view(plots: FigurePlots) -> None:
    chart = drawing.network_chart(plots)
    chart.dots("homes", size=5, y="y", fill_color=None, line_color=plots.palette.muted, line_alpha=0.35)
    drawing.draw_faint_edges(chart)
    chart.dots("words", ["label", "x", "y"], "size", pick=True, y="y")
    drawing.draw_names(chart)


CONVERGENCE = replace(
    convergence.CONVERGENCE, parts=[_places, _drift], view=_view, boxes=[drawing.network_box()]
)
