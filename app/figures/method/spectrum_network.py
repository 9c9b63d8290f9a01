"""Figure 5 on a network: the eigenvalues, beside the slowest mode that fades, drawn on the network itself."""

from dataclasses import replace

import numpy as np

from ...drawing import network_drawing as drawing
from ...drawing.chart import mapped
from ...drawing.figure_plots import FigurePlots
from ...drawing.network_map import HEIGHT, map_of_word
from ...drawing.network_names import name_columns
from ...drawing.scene import Scene
from ...drawing.spec import Frame, PlotBox, follows
from ...text import num
from . import spectrum

_HEADING_HEIGHT = 26  # pixels
_NEGLIGIBLE = 1e-9


@follows()
def _places(scene: Scene) -> Frame:
    layout = map_of_word(scene)
    nodes = drawing.node_columns(scene, layout)
    return {
        "modes": {name: nodes[name] for name in ("x", "y", "label", "pick", "subject")},
        "names": name_columns(scene, layout),
    }


@follows("rho")
def _mode(scene: Scene) -> Frame:
    """The slowest mode that fades, among those of the largest connected part that is drawn."""
    t, layout, diffusion = scene.t, map_of_word(scene), scene.diffusion
    parts = diffusion.parts
    values, modes = diffusion.modes(len(parts) if parts.any() else 2)
    in_part = parts == np.bincount(parts[layout.words]).argmax()
    slowest = np.argmax((values > 0) & (abs(modes[in_part]).max(axis=0) > _NEGLIGIBLE))
    is_lone = in_part.sum() == 1
    entries = np.zeros(len(layout.words)) if is_lone else modes[layout.words, slowest]
    entries *= (
        1 if entries @ (layout.places.real - 0.5) >= 0 else -1
    )  # so that its colours do not flip with ρ
    shades = entries / max(abs(entries).max(), _NEGLIGIBLE)
    shades = np.sign(shades) * np.sqrt(abs(shades))
    caption = t.sentences(
        spectrum.bands_caption(
            scene, "fig-spectrum.network_parts" if parts.any() else "fig-spectrum.network"
        ),
        "" if is_lone else t("fig-spectrum.network_mode", value=num(values[slowest])),
        drawing.map_note(scene, layout),
    )
    sizes = layout.node_size * (0.7 + 0.65 * abs(shades)) * scene.zoom
    return {"modes": {"entry": entries, "shade": shades, "size": sizes.round(1)}, "caption": caption}


def _view(plots: FigurePlots) -> None:
    spectrum.view_eigenvalues(plots)
    chart = drawing.network_chart(plots, "modes")
    chart.heading(plots.t("fig-spectrum.slowest"))
    drawing.draw_faint_edges(chart)
    fill = mapped("shade", plots.mapper(plots.palette.diverging, -1, 1))
    outline = {"line_color": plots.palette.muted, "line_alpha": 0.6}
    chart.dots("modes", ["label", "entry"], "size", pick=True, y="y", fill_color=fill, **outline)
    drawing.draw_names(chart)


SPECTRUM = replace(
    spectrum.SPECTRUM,
    parts=[spectrum.eigenvalues, _places, drawing.edge_places, _mode],
    view=_view,
    boxes=[
        PlotBox(HEIGHT + _HEADING_HEIGHT),
        drawing.network_box(_HEADING_HEIGHT, share=1.4, compact="left out"),
    ],
)
