"""The next-word score, which measures how well a word's heat predicts the word that is recalled next.

After word v and a pause δ, another word j has the probability z_j(τ̃) / Σ_{i≠v} z_i(τ̃). The score is the mean
of its natural log for the words that came next.
"""

import numpy as np

from ..common.checks import number
from ..common.defaults import CAP, PHI, RHO, R
from ..diffusion import Diffusion
from ..graph import WordGraph
from ..hierarchy import Hierarchy
from ..recalls import Recalls
from .steps import scored_steps


def next_word_score(
    recalls: Recalls,
    *,
    rho: float = RHO,
    tau: float = 1.0,
    r: float = R,
    p90: float | None = None,
    cap: float | None = CAP,
    graph: WordGraph | Hierarchy | None = None,
    phi: str = PHI,
) -> float:
    """Score how well a word's heat, stretched by its pause, predicts the next word.

    Each other word gets a probability in proportion to the heat on it. A step is scored if its two words
    are neighbours, are different and are both on the list, and if the pause between them is known.

    Args:
        recalls: The recalls to score.
        rho: ρ, the factor by which an edge gets weaker with each level climbed.
        tau: The diffusion time before the pause stretches it.
        r: The factor by which a pause of δ90 stretches τ. With 1, the pauses are ignored.
        p90: δ90 in seconds. By default the 90th percentile of the recalls' pauses.
        cap: Longer pauses count as this many seconds. None for no cap.
        graph: The graph on which heat spreads, with the same words as the recalls' hierarchy. By default
            all the categories of each word count. For the tree, give ``hierarchy.first_categories()``.
        phi: φ, the curve through which pauses pass: "log", "sqrt" or "linear".

    Returns:
        The mean natural log of the probability of the word that came next. Higher is better, and guessing
        among N words scores −ln(N − 1).

    Raises:
        InputError: If no step can be scored, or the graph has other words than the recalls' hierarchy.

    Examples:
        >>> from trajlift_core import hkllt
        >>> said = Recalls.from_lists(hkllt(), [["desk", "lamp", "aunt"]], [[1, 12, None]])
        >>> next_word_score(said, tau=1, r=3) > next_word_score(said, tau=1, r=1)
        True
    """
    steps = scored_steps(recalls, graph, p90, cap)
    times = number("tau", tau, least=0, exclusive=True) * steps.stretch(r, phi)
    shares = Diffusion(steps.graph, rho=rho).shares(steps.first, steps.second, times[:, None])
    return float(np.log(shares).mean())
