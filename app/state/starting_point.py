"""The defaults of ρ and the scales, which go together.

As in `TrajLift`, a list of the user's own starts at its suggested ρ, with a scale for each level. If only one
of the two is given, the other is the paper's. Moving ρ afterwards leaves the scales as they are.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from trajlift_core.common.defaults import RHO

from .edits import edited_dataset

if TYPE_CHECKING:
    from .state import State


def default_scales(state: "State") -> str:
    return "levels" if state.dataset.starts_from_suggestion else "paper"


def default_rho(state: "State") -> float:
    """It follows the choice of graph, but does not jump when a word is moved."""
    dataset = state.dataset
    if not (dataset.starts_from_suggestion and state.scales == "levels"):
        return RHO
    origin = dataset.origin
    return edited_dataset(origin, origin.edits._replace(graph=dataset.edits.graph)).suggestion.rho


def with_scales_for_rho(state: "State", given: Mapping[str, Any]) -> dict[str, Any]:
    """Some settings that are given together, with the paper's scales if they have a ρ but no scales."""
    lacks_scales = "rho" in given and "scales" not in state.history.chosen
    return {"scales": "paper", **given} if lacks_scales else dict(given)


def follow_defaults_again(state: "State") -> None:
    """Count ρ and the scales as not chosen if they are at their defaults. Another list then gets its own."""
    if state.scales == default_scales(state) and state.rho == default_rho(state):
        state.history.chosen -= {"rho", "scales"}
