"""Compares results that were computed in two ways, and so may differ in their last bits."""

from collections.abc import Mapping

import numpy as np


def assert_same_numbers(actual, expected, where=""):
    """Nested dicts of columns. Floats must agree to 12 digits, and everything else exactly."""
    if isinstance(expected, Mapping):
        assert actual.keys() == expected.keys(), where
        for key in expected:
            assert_same_numbers(actual[key], expected[key], f"{where}/{key}")
    elif np.asarray(expected).dtype.kind == "f":
        assert np.shape(actual) == np.shape(expected), where
        np.testing.assert_allclose(actual, expected, rtol=1e-12, atol=1e-14, err_msg=where)
    else:
        np.testing.assert_equal(actual, expected, err_msg=where)
