"""The exercises, which the core checks. Their words are in assets/text.

A verdict that is in the student's favour starts with "✓", by which assets/js/page/exercises.js knows it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

import trajlift_core as tl
from trajlift_core import kernel

from ..drawing.scene import Scene
from ..drawing.spec import Frame, Part
from ..figures.method.heat_steps import heats_by_step
from ..figures.method.residuals import energy_shares, first_order_errors, residuals
from ..figures.method.times import fits
from ..state import State, link
from ..text import Text, num
from ..uploads.outcome import Outcome

DIRECTIONS = ("falls", "stays", "rises")


@dataclass(frozen=True)
class Exercise:
    """First a prediction, and then a goal to reach with some controls.

    Attributes:
        figure: The name of the figure that it stands under.
        controls: The keys that it has controls for.
        start: The settings that "Set up" applies, as a query.
        then: The change whose effect the student predicts, as a query.
        measure: The number that falls, stays or rises with that change.
        reading: The number that the student then tries to move.
        goal: Whether a reading, in a scene, meets the goal.
    """

    figure: str
    controls: tuple[str, ...]
    start: str
    then: str
    measure: Callable[[Scene], float]
    reading: Callable[[Scene], float]
    goal: Callable[[float, Scene], bool]

    def progress(self, number: int) -> Part:
        """Whether the settings meet the goal. The HKLLT words are all alike, so it follows no word."""

        def compute(scene: Scene) -> Frame:
            t, reading = scene.t, float(self.reading(scene))
            verdict = t("lesson.reached" if self.goal(reading, scene) else "lesson.not_yet")
            return {"goal": t.sentences(verdict, t(f"exercise{number}.reading", value=num(reading)))}

        return Part(compute, tuple({"rho", *self.controls} - {"first_order"}))


def _entropy(scene: Scene) -> float:
    return float(tl.entropy(scene.diffusion.heat([scene["word"]], scene.tau))[0])


def _cosine(scene: Scene, distance: int) -> float:
    return scene.diffusion.mean_similarity(scene.tau)[distance - 1]


def _gap(scene: Scene) -> float:
    return scene.diffusion.bands[1].end / scene.diffusion.bands[1].start


def _size(scene: Scene, scale: int) -> float:
    return float(np.linalg.norm(residuals(scene, scene["latency"])[0, scale]))


def _domain_share(scene: Scene) -> float:
    return energy_shares(scene, [scene["latency"]])[0, 2, 2]


def _meso_error(scene: Scene) -> float:
    return first_order_errors(scene)[1]


def _heat_in_other_category(scene: Scene) -> float:
    """On the small graph, after the steps taken. It is 0 on two words, which have no other category."""
    return heats_by_step(scene, 0, scene["steps_taken"])[-1, 2:].sum()


def _kept_in_category(heat: float, scene: Scene) -> bool:
    is_as_asked = (
        scene["small_graph"] == "four" and scene["step_size"] == "large" and scene["steps_taken"] >= 4
    )
    return is_as_asked and heat < 0.05


def _part_left(scene: Scene, level: int) -> float:
    return float(kernel.heat(scene.tau, scene.diffusion.bands[level].eigenvalues[0]))


# An exercise's number is its place here. Links and stored answers name it, so new exercises go at the end.
EXERCISES = (
    Exercise(
        "weights",
        ("rho",),
        "rho=10",
        "rho=100",
        lambda scene: scene.diffusion.weights()[0, 1],
        lambda scene: scene.diffusion.weights()[0, -1],
        lambda weight, scene: weight < 0.001,
    ),
    Exercise(
        "heat", ("rho", "tau"), "tau=1", "rho=100", _entropy, _entropy, lambda bits, scene: 2.9 <= bits <= 3.1
    ),
    Exercise(
        "cosines",
        ("rho", "tau"),
        "tau=0",
        "rho=100",
        lambda scene: _cosine(scene, 1),
        lambda scene: _cosine(scene, 1) - _cosine(scene, 2),
        lambda contrast, scene: contrast >= 0.85,
    ),
    Exercise(
        "spectrum",
        ("rho",),
        "rho=10",
        "rho=50",
        lambda scene: scene.diffusion.bands[1].eigenvalues[0],
        _gap,
        lambda gap, _: gap >= 20,
    ),
    Exercise(
        "regions",
        ("rho", "r"),
        "rho=10",
        "rho=3",
        _gap,
        lambda scene: fits(scene).count(False),
        lambda leaving, scene: leaving > 0 and scene["r"] == 3,
    ),
    Exercise(
        "residual-size",
        ("latency", "r", "p90"),
        "latency=5",
        "p90=4",
        lambda scene: _size(scene, 1),
        lambda scene: _size(scene, 0) - _size(scene, 1),
        lambda lead, scene: lead > 0,
    ),
    Exercise(
        "residual-size",
        ("r", "first_order"),
        "first_order=1",
        "r=1.5",
        _meso_error,
        _meso_error,
        lambda error, scene: error < 0.2,
    ),
    Exercise(
        "energy",
        ("latency", "r", "p90", "rho"),
        "latency=1",
        "latency=20",
        _domain_share,
        _domain_share,
        lambda share, scene: share > 0.5,
    ),
    Exercise(
        "heat-steps",
        ("rho", "steps_taken", "small_graph", "step_size"),
        "small_graph=four&steps_taken=1",
        "rho=2",
        _heat_in_other_category,
        _heat_in_other_category,
        _kept_in_category,
    ),
    Exercise(
        "level-parts",
        ("rho", "tau"),
        "tau=1",
        "rho=100",
        lambda scene: _part_left(scene, 1),
        lambda scene: _part_left(scene, 1),
        lambda share, scene: share > 0.8 and _part_left(scene, 0) < 0.05,
    ),
)


def applies(scene: Scene) -> bool:
    """The exercises speak of the HKLLT words at the paper's three scales."""
    return scene.dataset.key == "hkllt" and scene["scales"] == "paper"


@cache
def _measures(number: int) -> list[float]:
    exercise, state, measures = EXERCISES[number - 1], State(), []
    for query in (exercise.start, exercise.then):
        link.open_strictly(state, query)
        measures.append(float(exercise.measure(Scene.of(state))))
    return measures


def verdict(t: Text, number: int, guess: str) -> str:
    if not guess:
        return t("lesson.no_guess")
    before, after = _measures(number)
    truth = DIRECTIONS[1 + int(np.sign(round(after - before, 9)))]
    values = {"direction": t(f"lesson.{truth}"), "before": num(before), "after": num(after)}
    return t("lesson.right" if guess == truth else "lesson.wrong", **values)


def check(scene: Scene, number: int, guess: str) -> Outcome:
    """Judge a prediction, if one was made, and whether the present settings meet the goal."""
    progress = {"goal": scene.t("lesson.moved")}
    if scene.dataset.graph_or_tree == tl.hkllt():
        progress = EXERCISES[number - 1].progress(number).compute(scene)
    text = {
        f"exercise-{number}-guess": verdict(scene.t, number, guess),
        f"exercise-{number}-goal": progress["goal"],
    }
    return Outcome(text=text)
