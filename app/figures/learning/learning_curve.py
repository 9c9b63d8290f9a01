"""Figure 15, "learning-curve": a saved model's accuracy and loss after each epoch of its training."""

import numpy as np
from bokeh import models as bk

from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...text import percent

_ACCURACIES = ("train_accuracy", "held_out_accuracy")
_SERIES = (*_ACCURACIES, "loss")


@follows()
def _curves(scene: Scene) -> Frame:
    """The three curves, and the epoch whose weights the model kept."""
    assert scene.dataset.classifier
    t, curve = scene.t, scene.dataset.classifier.curve
    kept_epoch = curve.kept_epoch
    epochs = np.arange(1, len(curve.loss) + 1)
    frame: Frame = {
        name: {
            "epoch": epochs,
            "value": getattr(curve, name),
            "label": [t(f"fig-learning-curve.{name}")] * len(epochs),
        }
        for name in _SERIES
    }
    accuracies = {name: percent(getattr(curve, name)[kept_epoch - 1]) for name in _ACCURACIES}
    classes = t.listing(scene.dataset.classifier.classes)
    return frame | {
        "kept": {"x": [kept_epoch]},
        "caption": t("fig-learning-curve.caption", classes=classes, epoch=kept_epoch, **accuracies),
    }


def _view(plots: FigurePlots) -> None:
    assert plots.scene.dataset.classifier
    t, palette, loss = plots.t, plots.palette, plots.scene.dataset.classifier.curve.loss
    colours = dict(zip(_SERIES, (palette.category(0), palette.category(1), palette.ink), strict=True))
    accuracy = plots.chart((0.5, len(loss) + 0.5), (0, 1.25))
    accuracy.axis("left", t("column.accuracy"), {0: "0%", 0.5: "50%", 1: "100%"}, bounds=(0, 1))
    accuracy.key([(f"— {t(f'fig-learning-curve.{name}')}", colours[name]) for name in _ACCURACIES])
    losses = plots.chart((0.5, len(loss) + 0.5), (0, 1.1 * float(np.nanmax([*loss, 0.01]))), name="loss")
    losses.axis("left", t("fig-learning-curve.loss"))
    for chart, names in ((accuracy, _ACCURACIES), (losses, ("loss",))):
        chart.axis("below", t("column.epoch"), ticker=bk.BasicTicker(min_interval=1))
        chart.draw("kept", bk.VSpan(x="x", line_color=palette.muted, line_dash="dotted"))
        for name in names:
            chart.line(name, colours[name], x="epoch")
            chart.dots(name, ["label", "epoch", "value"], 6, x="epoch", fill_color=colours[name])


LEARNING_CURVE = FigureSpec(
    "learning-curve",
    [_curves],
    _view,
    [PlotBox(250), PlotBox(250)],
    draws="model",
    shown=lambda scene: bool(scene.dataset.classifier),
)
