"""The plain page to compare with: the same frames, drawn by one ``hv.DynamicMap`` per figure.

Each map depends only on the sliders that its figure follows, and is one plot without captions or tooltips.
A frame is the data that a figure draws at some settings: a dict of tables, each a dict of columns.
"""

import holoviews as hv
import numpy as np
import panel as pn
from trajlift_app.drawing.scene import Scene
from trajlift_app.state import State

from tests.bench.figures import COMPARED_FIGURES, EXPLORED_FIGURES
from tests.figures import FIGURES

hv.extension("bokeh")
hv.renderer("bokeh").webgl = False  # without a GPU, WebGL would slow the baseline unfairly
STATE = State()
IS_ONE_SCREEN = "explore" in pn.state.session_args
SLIDERS = {
    "rho": pn.widgets.FloatSlider(name="rho", start=1, end=100, step=0.01, value=10),
    "tau": pn.widgets.FloatSlider(name="tau", start=0, end=100, step=0.001, value=1.08),
    "replay": pn.widgets.FloatSlider(name="replay", start=0, end=36, step=0.1, value=0),
    "latency": pn.widgets.FloatSlider(name="latency", start=0, end=20, step=0.1, value=2.5),
}


def curves(frame, prefix, x, y):
    """One curve for each of the tables named "prefix", "prefix:0", "prefix:1" and so on."""
    return [hv.Curve((data[x], data[y])) for name, data in frame.items() if name.partition(":")[0] == prefix]


def points(data, x, y):
    return hv.Scatter((data[x], data[y])).opts(size=8)


def heat_map(data, column):
    return [hv.HeatMap((data["x"], data["y"], data[column]))]


def bars(values, shift=0):
    at = np.arange(len(values)) + shift
    return hv.Rectangles((at - 0.4, np.zeros(len(at)), at + 0.4, values))


def graph(frame):
    edges = hv.Segments(frame["edges"], ["x0", "y0", "x1", "y1"], ["alpha"]).opts(alpha="alpha")
    return [edges, points(frame["nodes"], "x", "y")]


def glow(frame):
    flows = hv.Segments(frame["flows"], ["x0", "y0", "x1", "y1"], ["shine"]).opts(alpha="shine")
    return [flows, hv.Points(frame["halos"], ["x", "y"], ["size"]).opts(size="size", alpha=0.13)]


def pipeline(frame):
    """The entries of all of figure 13's blocks, as one heat map of 32 columns."""
    blocks = [data for data in frame.values() if "entry" in data and not isinstance(data, str)]
    entries = np.concatenate([block["entry"] for block in blocks])
    y, x = np.divmod(np.arange(len(entries)), 32)
    return heat_map({"x": x, "y": y, "entry": entries}, "entry")


def boxes(left, right, y):
    return hv.Rectangles((left, np.subtract(y, 0.3), right, np.add(y, 0.3)))


# For each figure's number, the function that turns its frame into HoloViews elements.
LAYERS = {
    1: graph,
    2: lambda frame: heat_map(frame["cells"], "weight"),
    3: lambda frame: [bars(frame["bars"]["heat"], 2), *glow(frame)],
    4: lambda frame: heat_map(frame["cells"], "cosine"),
    5: lambda frame: [points(frame["dots"], "x", "eigenvalue"), bars(frame["modes"]["entry"], 6)],
    6: lambda frame: [
        *curves(frame, "scale", "x", "gain"),
        *curves(frame, "response", "x", "gain"),
        points(frame["bands"], "x", "share"),
    ],
    7: lambda frame: [*curves(frame, "curve", "x", "cosine"), points(frame["points"], "x", "cosine")],
    8: lambda frame: [
        boxes(frame["regions"]["left"], frame["regions"]["right"], frame["regions"]["y"]),
        boxes(*(frame["ranges"][key] for key in ("start", "end", "y"))),
    ],
    9: lambda frame: (
        [bars(frame["bars"][key], 18 * k) for k, key in enumerate(("z", "z_mod", "dz"))]
        + [bars(frame["steps"]["length"] / 20, -10)]
    ),
    10: lambda frame: [*curves(frame, "size", "pause", "norm"), points(frame["points"], "x", "norm")],
    11: lambda frame: [*curves(frame, "response", "x", "relative"), points(frame["peaks"], "x", "relative")],
    12: lambda frame: [boxes(*(frame["shares"][key] for key in ("left", "right", "y")))],
    13: pipeline,
    24: glow,
    25: lambda frame: [
        hv.Curve((frame["trails"]["x"], frame["trails"]["y"])),
        points(frame["words"], "x", "y"),
    ],
    26: lambda frame: [*curves(frame, "ribbon", "tau", "rho"), points(frame["dot"], "tau", "rho")],
}


def plot(number):
    figure = FIGURES[number]

    def draw(latency=2.5, **values):
        pauses = (latency, *STATE.pauses[1:])  # the latency slider sets the first pause
        scene = Scene(STATE.dataset, STATE.values() | values | {"pauses": pauses})
        return hv.Overlay(LAYERS[number](figure.frame(scene)))

    sliders = {key: slider.param.value for key, slider in SLIDERS.items() if key in figure.follows}
    if "pauses" in figure.follows:
        sliders["latency"] = SLIDERS["latency"].param.value
    width, height = (300, 300) if IS_ONE_SCREEN else (560, 340)
    options = {"width": width, "height": height, "logx": number in (6, 7, 8, 11, 26), "shared_axes": False}
    return pn.pane.HoloViews(hv.DynamicMap(draw, streams=sliders).opts(**options), linked_axes=False)


numbers, columns = (EXPLORED_FIGURES, 4) if IS_ONE_SCREEN else (COMPARED_FIGURES, 2)
pn.Column(pn.Row(*SLIDERS.values()), pn.GridBox(*map(plot, numbers), ncols=columns)).servable()
