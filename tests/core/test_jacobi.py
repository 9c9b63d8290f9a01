"""The Jacobi SVD that lets other threads run gives the same result as scipy's own wrapper."""

import numpy as np
import pytest
from scipy.linalg.lapack import dgejsv

from trajlift_core._jacobi import jacobi_svd


@pytest.mark.parametrize("columns", [1, 2, 40])
def test_it_matches_scipy_on_badly_scaled_columns(columns):
    rng = np.random.default_rng(columns)
    matrix = rng.normal(size=(columns + 1, columns)) * 10.0 ** rng.uniform(-40, 0, columns)
    singular, left, _, work, _, _ = dgejsv(matrix, joba=2, jobu=0, jobv=3, jobr=0, jobp=1)
    our_left, our_singular = jacobi_svd(matrix)
    np.testing.assert_allclose(our_singular, singular * work[0] / work[1], rtol=1e-12)
    np.testing.assert_allclose(our_left, left, atol=1e-12)
