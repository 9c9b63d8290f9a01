"""Standardising and logistic regression, for the probe and the recall-count baseline."""

import numpy as np

from ..common.arrays import Floats, Ints


def standardiser(values: Floats, rounding: float = 1e-10) -> tuple[Floats, Floats]:
    """The mean and 1/SD of each column. One whose SD is mere rounding beside its mean gets a factor of 0."""
    if not len(values):
        return np.zeros(values.shape[1:]), np.zeros(values.shape[1:])
    mean, spread = values.mean(axis=0), values.std(axis=0)
    return mean, 1 / np.where(spread > rounding * abs(mean), spread, np.inf)


def class_weights(labels: Ints) -> Floats:
    """Inverse-frequency weights, which average 1 over the examples. Every class must occur."""
    counts = np.bincount(labels)
    return len(labels) / (len(counts) * counts)


def logistic(features: Floats, labels: Ints, new: Floats) -> Ints:
    """Fit a class-weighted logistic regression with a unit ridge, and classify the rows of ``new``."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    mean, factor = standardiser(features)
    seen, unseen = (np.vstack([((x - mean) * factor).T, np.ones(len(x))]) for x in (features, new))
    weights = class_weights(labels)[labels]
    targets = (np.arange(labels.max() + 1)[:, None] == labels) * weights
    shape = (len(targets), len(seen))

    def cost(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(flat.reshape(shape) @ seen, axis=0)
        slope = (np.exp(logs) * weights - targets) @ seen.T
        return flat @ flat / 2 - (targets * logs).sum(), flat + slope.ravel()

    best = minimize(cost, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x
    return (best.reshape(shape) @ unseen).argmax(axis=0)
