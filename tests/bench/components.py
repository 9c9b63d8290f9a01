"""The baseline's page, made of our Panel components."""

import panel as pn
import trajlift_app as ta

SLIDERS = {
    "rho": pn.widgets.FloatSlider(label="rho", start=1, end=100, step=0.01, value=10),
    "tau": pn.widgets.FloatSlider(label="tau", start=0, end=100, step=0.001, value=1.08),
    "latency": pn.widgets.FloatSlider(label="latency", start=0, end=20, step=0.1, value=2.5),
}
STATE = ta.State(**SLIDERS)
FIGURES = [ta.Figure(number, STATE, width=560, height=340) for number in range(1, 14)]
pn.Column(pn.Row(*SLIDERS.values()), pn.GridBox(*FIGURES, ncols=2)).servable()
