"""The probe: logistic regression on two numbers per step and scale. It is ours, not the paper's model.

a_k = cos(z(v_k), z(v_k+1)) is structure, and b_k = ‖Δz_k‖ is timing. Both are standardised over the
training steps, and each walk is reduced to its mean a, its mean b, or its mean a·b.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .. import kernel
from ..common.arrays import Floats
from ..common.defaults import PHI, RHO, SCALES
from ..common.messages import InputError
from ..lift import TrajLift, with_p90_of
from ._linear import logistic, standardiser
from .walks import NOISE, Walks, st_xor


@dataclass(frozen=True, eq=False)
class Probe:
    """The probe's accuracies on the test split, each from 0 to 1, from `probe`.

    Attributes:
        structure: With each walk's mean a, the cosine between neighbouring words.
        timing: With each walk's mean b, the length of the residual.
        added: With both of those means.
        product: With each walk's mean of a·b.
        walks: The walks on which the probe was trained and tested.
    """

    structure: float
    timing: float
    added: float
    product: float
    walks: Walks


def probe(
    variant: str = "st-xor",
    *,
    rho: float = RHO,
    scales: Iterable[str] = SCALES,
    noise: float = NOISE,
    shuffle_pauses: bool = False,
    control: bool = False,
    seed: int = 0,
    phi: str = PHI,
) -> Probe:
    """Test whether the lift's features can solve ST-XOR, by logistic regression. This needs no PyTorch.

    At each step and scale it takes a, the cosine between the two words, and b, the length of the residual.
    It standardises both, averages them over each walk, and predicts the walk's class.

    Args:
        variant: "st-xor", "st-xor-w" or "st-xor-wh".
        rho: ρ, the factor by which an edge gets weaker with each level climbed.
        scales: Any of "micro", "meso" and "macro".
        noise, shuffle_pauses, control, seed: As for `st_xor`, which generates the walks.
        phi: The curve φ through which pauses pass: "log", "sqrt" or "linear".

    Returns:
        A `Probe` with the accuracy of four sets of features.

    Examples:
        >>> result = probe("st-xor", scales=["macro"])
        >>> result.product > 0.97, result.added < 0.6
        (True, True)
    """
    walks = st_xor(variant, seed=seed, noise=noise, shuffle_pauses=shuffle_pauses, control=control)
    lift = fitted(walks, rho, scales, phi)
    a, b = (_standardised(values, walks.train) for values in step_features(walks, lift))
    structure, timing = a.mean(axis=1), b.mean(axis=1)

    def accuracy(features: Floats) -> float:
        guesses = logistic(features[walks.train], walks.labels[walks.train], features[walks.test])
        return float(np.mean(guesses == walks.labels[walks.test]))

    added, product = np.hstack([structure, timing]), (a * b).mean(axis=1)
    return Probe(accuracy(structure), accuracy(timing), accuracy(added), accuracy(product), walks)


def fitted(walks: Walks, rho: float, scales: Iterable[str], phi: str = PHI) -> TrajLift:
    """The lift at the named scales, with δ90 from the training split."""
    names = [scales] if isinstance(scales, str) else list(scales)
    if not names or any(name not in SCALES for name in names):
        raise InputError("Choose one or more of the scales micro, meso and macro, not {names}.", names=names)
    diffusion = TrajLift(walks.hierarchy, rho=rho).diffusion
    times = diffusion.scale_times[[name in names for name in SCALES]]
    return with_p90_of(TrajLift(diffusion, scale_times=times, phi=phi), walks.pauses[walks.train])


def step_features(walks: Walks, lift: TrajLift) -> tuple[Floats, Floats]:
    """a and b, each (B, K − 1, S), without forming an embedding.

    The hierarchies are balanced, so a band is one eigenvalue, and every word has the same share of its
    energy there: the band's number of modes over N.
    """
    diffusion = lift.diffusion
    group = walks.hierarchy.group_ids(1)[walks.words]
    cosines = np.stack([diffusion.category_similarity(tau) for tau in lift.scale_times], axis=-1)
    a = cosines[group[:, :-1], group[:, 1:]]
    a[walks.words[:, :-1] == walks.words[:, 1:]] = 1.0

    stretched = lift.times(walks.pauses[:, :-1])
    energy = np.zeros(a.shape)  # ‖Δz‖²
    for band in diffusion.bands:
        value, share = band.eigenvalues[0], len(band.eigenvalues) / len(walks.hierarchy)
        energy += share * np.square(kernel.change(lift.scale_times, stretched, value))
    return a, np.sqrt(energy)


def _standardised(values: Floats, train: slice) -> Floats:
    mean, factor = standardiser(values[train].reshape(-1, values.shape[-1]))
    return (values - mean) * factor
