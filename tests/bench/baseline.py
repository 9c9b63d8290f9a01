"""The plain page to compare with: the same frames, drawn by one ``hv.DynamicMap`` per figure.

Each map depends only on the sliders that its figure follows, and is one plot without captions or tooltips.
"""

import holoviews as hv
import numpy as np
import panel as pn
from trajlift_app.drawing.scene import Scene
from trajlift_app.figures import FIGURES
from trajlift_app.state import State

hv.extension("bokeh")
hv.renderer("bokeh").webgl = False  # without a GPU, WebGL would slow the baseline unfairly
STATE = State()
SLIDERS = {
    "rho": pn.widgets.FloatSlider(name="rho", start=1, end=100, step=0.01, value=10),
    "tau": pn.widgets.FloatSlider(name="tau", start=0, end=100, step=0.001, value=1.08),
    "replay": pn.widgets.FloatSlider(name="replay", start=0, end=36, step=0.1, value=0),
    "latency": pn.widgets.FloatSlider(name="latency", start=0, end=20, step=0.1, value=2.5),
}


def curves(frame, prefix, x, y):
    return [hv.Curve((data[x], data[y])) for name, data in frame.items() if name.partition(":")[0] == prefix]


def points(data, x, y):
    return hv.Scatter((data[x], data[y])).opts(size=8)


def cells(data, column):
    return [hv.HeatMap((data["x"], data["y"], data[column]))]


def bars(values, shift=0):
    at = np.arange(len(values)) + shift
    return hv.Rectangles((at - 0.4, np.zeros(len(at)), at + 0.4, values))


def graph(f):
    edges = hv.Segments(f["edges"], ["x0", "y0", "x1", "y1"], ["alpha"]).opts(alpha="alpha")
    return [edges, points(f["nodes"], "x", "y")]


def glow(f):
    flows = hv.Segments(f["flows"], ["x0", "y0", "x1", "y1"], ["shine"]).opts(alpha="shine")
    return [flows, hv.Points(f["halos"], ["x", "y"], ["size"]).opts(size="size", alpha=0.13)]


def pipeline(f):
    blocks = [data for data in f.values() if "entry" in data and not isinstance(data, str)]
    y, x = np.divmod(np.arange(len(entries := np.concatenate([block["entry"] for block in blocks]))), 32)
    return cells({"x": x, "y": y, "entry": entries}, "entry")


def boxes(left, right, y):
    return hv.Rectangles((left, np.subtract(y, 0.3), right, np.add(y, 0.3)))


LAYERS = {
    1: graph,
    2: lambda f: cells(f["cells"], "weight"),
    3: lambda f: [bars(f["bars"]["heat"], 2), *glow(f)],
    4: lambda f: cells(f["cells"], "cosine"),
    5: lambda f: [points(f["dots"], "x", "eigenvalue"), bars(f["modes"]["entry"], 6)],
    6: lambda f: [
        *curves(f, "scale", "x", "gain"),
        *curves(f, "response", "x", "gain"),
        points(f["bands"], "x", "share"),
    ],
    7: lambda f: [*curves(f, "curve", "x", "cosine"), points(f["points"], "x", "cosine")],
    8: lambda f: [
        boxes(f["regions"]["left"], f["regions"]["right"], f["regions"]["y"]),
        boxes(*(f["ranges"][key] for key in ("start", "end", "y"))),
    ],
    9: lambda f: (
        [bars(f["bars"][key], 18 * k) for k, key in enumerate(("z", "z_mod", "dz"))]
        + [bars(f["steps"]["length"] / 20, -10)]
    ),
    10: lambda f: [*curves(f, "size", "pause", "norm"), points(f["points"], "x", "norm")],
    11: lambda f: [*curves(f, "response", "x", "relative"), points(f["peaks"], "x", "relative")],
    12: lambda f: [boxes(*(f["shares"][key] for key in ("left", "right", "y")))],
    13: pipeline,
    24: glow,
    25: lambda f: [hv.Curve((f["trails"]["x"], f["trails"]["y"])), points(f["words"], "x", "y")],
    26: lambda f: [*curves(f, "ribbon", "tau", "rho"), points(f["dot"], "tau", "rho")],
}


def plot(number):
    figure = FIGURES[number]

    def draw(latency=2.5, **values):
        scene = Scene(STATE.dataset, STATE.values() | values | {"pauses": (latency, *STATE.pauses[1:])})
        return hv.Overlay(LAYERS[number](figure.frame(scene)))

    sliders = {key: slider.param.value for key, slider in SLIDERS.items() if key in figure.follows}
    if "pauses" in figure.follows:
        sliders["latency"] = SLIDERS["latency"].param.value
    options = {"width": 560, "height": 340, "logx": number in (6, 7, 8, 11, 26), "shared_axes": False}
    return pn.pane.HoloViews(hv.DynamicMap(draw, streams=sliders).opts(**options), linked_axes=False)


pn.Column(pn.Row(*SLIDERS.values()), pn.GridBox(*map(plot, LAYERS), ncols=2)).servable()
