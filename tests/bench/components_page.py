"""The baseline's page, made of our Panel components.

Its sliders are those of ``Controls``. With ``?own=1`` they are Panel's own, as in the baseline.
"""

import panel as pn
import trajlift_app as ta

from tests.bench.figures import COMPARED_FIGURES

if "own" in pn.state.session_args:
    sliders = {
        "rho": pn.widgets.FloatSlider(label="rho", start=1, end=100, step=0.01, value=10),
        "tau": pn.widgets.FloatSlider(label="tau", start=0, end=100, step=0.001, value=1.08),
        "latency": pn.widgets.FloatSlider(label="latency", start=0, end=20, step=0.1, value=2.5),
    }
    state, controls = ta.State(**sliders), pn.Row(*sliders.values())
else:
    state = ta.State()
    controls = ta.Controls(state, "rho", "tau", "latency")
    for key in ("rho", "tau", "latency"):
        controls.widgets[f"{key}_slider"].label = key  # paint.js finds a slider by its label
figures = [ta.Figure(number, state, width=560, height=340) for number in COMPARED_FIGURES]
pn.Column(controls, pn.GridBox(*figures, ncols=2)).servable()
