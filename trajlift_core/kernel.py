"""The heat kernel: what a diffusion time τ does to a mode of the graph whose eigenvalue is λ.

This is the one place where it is written in numpy. Each function gives a *gain*, the factor on a mode.
The arguments are arrays that broadcast against each other. `Diffusion.filter` applies a gain to words.
"""

import numpy as np

from .common.arrays import Floats


def heat(tau: Floats | float, eigenvalues: Floats | float) -> Floats:
    """exp(−τλ), the share of a mode that is left at time τ. It is a low-pass filter.

    >>> heat(2.0, np.array([0.0, 0.5])).round(4).tolist()
    [1.0, 0.3679]
    """
    return np.exp(-tau * eigenvalues)


def change_from_start(tau: Floats | float, eigenvalues: Floats | float) -> Floats:
    """exp(−τλ) − 1, with all its digits even where τλ is tiny."""
    return np.expm1(-tau * eigenvalues)


def change(tau: Floats | float, new_tau: Floats | float, eigenvalues: Floats | float) -> Floats:
    """``heat(new_tau, λ) − heat(tau, λ)``, without the rounding of a subtraction."""
    span = new_tau - tau
    left_at_earlier_time = heat(np.minimum(tau, new_tau), eigenvalues)
    return left_at_earlier_time * change_from_start(np.abs(span), eigenvalues) * np.sign(span)


def rate(tau: Floats | float, eigenvalues: Floats | float) -> Floats:
    """−λ exp(−τλ), the derivative of `heat` by τ. It is a band-pass filter, strongest at λ = 1/τ."""
    return -eigenvalues * heat(tau, eigenvalues)
