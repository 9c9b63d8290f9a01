"""The figures take the heat kernel from the core, so another kernel there changes all that they show."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from trajlift_app import State
from trajlift_app.drawing.scene import Scene
from trajlift_app.state import Dataset

import trajlift_core as tl
from tests.figures import FIGURES
from trajlift_core import kernel


def numbers(name, **keys):
    """What a figure draws from the diffusion, on a data set that has no cached results."""
    state = State()
    state.history.use_upload(Dataset(tl.hkllt()))
    state.param.update(scales="1,2,3", **keys)
    frame = FIGURES[name].frame(Scene.of(state))
    return {source: columns for source, columns in frame.items() if not isinstance(columns, str)}


@pytest.mark.parametrize(
    ("name", "source", "column"),
    [
        ("heat", "bars", "heat"),
        ("cosines", "cells", "cosine"),
        ("low-pass", "response", "gain"),
        ("low-pass", "bands", "share"),
    ],
)
def test_a_kernel_that_is_twice_as_fast_acts_as_twice_the_time(name, source, column, monkeypatch):
    expected = numbers(name, tau=3)[source][column]
    monkeypatch.setattr(kernel, "heat", lambda tau, values: np.exp(-2 * tau * values))
    assert_allclose(numbers(name, tau=1.5)[source][column], expected, atol=1e-12)


def test_the_band_pass_curve_is_the_kernels_rate(monkeypatch):
    before = numbers("band-pass")["response:0"]["response"]
    monkeypatch.setattr(kernel, "heat", lambda tau, values: np.exp(-tau * values) / 2)
    assert_allclose(numbers("band-pass")["response:0"]["response"], before / 2)
