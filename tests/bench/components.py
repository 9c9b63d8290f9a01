"""The baseline's page, made of our Panel components. With ``?own=1`` it has the baseline's sliders too."""

import panel as pn
import trajlift_app as ta

if "own" in pn.state.session_args:
    sliders = {
        "rho": pn.widgets.FloatSlider(label="rho", start=1, end=100, step=0.01, value=10),
        "tau": pn.widgets.FloatSlider(label="tau", start=0, end=100, step=0.001, value=1.08),
        "latency": pn.widgets.FloatSlider(label="latency", start=0, end=20, step=0.1, value=2.5),
    }
    state, controls = ta.State(**sliders), pn.Row(*sliders.values())
else:
    controls = ta.Controls(state := ta.State(), "rho", "tau", "latency")
    for key in ("rho", "tau", "latency"):
        controls.widgets[f"{key}_slider"].label = key  # for paint.js to find it
figures = [ta.Figure(number, state, width=560, height=340) for number in (*range(1, 14), 24, 25, 26)]
pn.Column(controls, pn.GridBox(*figures, ncols=2)).servable()
