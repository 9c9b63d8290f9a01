"""LAPACK's Jacobi SVD, called so that other threads can run meanwhile.

scipy's Python wrapper of this routine holds the interpreter's lock. With a thousand uneven categories,
that would stop a server's other visitors for a second at a time. ctypes releases the lock, so the routine is
called through the address that scipy publishes for Cython.
"""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np

from .arrays import Floats

# "F" is accurate for a well-conditioned matrix under any row and column scaling. The others ask for the left
# vectors, no right vectors, the full range of values, no transposing, and the perturbing of denormal numbers.
_JOBS = (b"F", b"U", b"N", b"N", b"N", b"P")


@cache
def _dgejsv() -> Callable[..., None]:
    from scipy.linalg import cython_lapack

    capsule = cython_lapack.__pyx_capi__["dgejsv"]
    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
    address_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 19)(address_of(capsule, name_of(capsule)))


def jacobi_svd(matrix: Floats) -> tuple[Floats, Floats]:
    """The left singular vectors and the descending singular values of a matrix that is not wider than tall.

    >>> jacobi_svd(np.array([[0, 1e-30], [2, 0], [0, 0]]))[1].tolist()
    [2.0, 1e-30]
    """
    rows, columns = matrix.shape
    overwritten = np.array(matrix, dtype=float, order="F")
    singular = np.zeros(columns)
    left = np.zeros((rows, columns), order="F")
    right = np.zeros(1)  # not computed
    work = np.zeros(max(6 * columns + 2 * columns**2, 2 * rows + columns, 7))
    integer_work = np.zeros(rows + 3 * columns, np.intc)
    m, n, one, work_size, info = (np.array([value], np.intc) for value in (rows, columns, 1, len(work), 0))
    arrays = (m, n, overwritten, m, singular, left, m, right, one, work, work_size, integer_work, info)
    _dgejsv()(*_JOBS, *(array.ctypes.data for array in arrays))
    if info[0]:
        raise np.linalg.LinAlgError("The Jacobi SVD did not converge.")
    return left, singular * (work[0] / work[1])
