"""Gives a newly loaded list its suggested ρ and scales, unless the visitor has chosen their own."""

from trajlift_core import defaults

from ..drawing.scene import Scene
from ..state import Dataset, State, link

PAPERS_SETTINGS = {"scales": "paper", "rho": f"{defaults.RHO:g}", "tau": "meso"}


def suggested_settings(dataset: Dataset) -> dict[str, str]:
    """The suggestion for a list, as keys with their values written as in a link."""
    suggestion = dataset.suggestion
    tau = "meso" if len(suggestion.scale_times) > 1 else "micro"
    return {"scales": "levels", "rho": f"{suggestion.rho:g}", "tau": tau}


def follows_suggestion(scene: Scene) -> bool:
    return bool(scene["scales"] == "levels" and scene["rho"] == scene.dataset.suggestion.rho)


def is_wanted(state: State, new: Dataset) -> bool:
    """Whether data that are about to be shown should get their suggestion.

    A new list does if the visitor has left ρ and the scales alone. A new list or graph also does if the
    visitor was following the last suggestion.
    """
    old = state.dataset.origin
    is_new_list = new.hierarchy != old.hierarchy
    if follows_suggestion(Scene.of(state)):
        return is_new_list or new.similarities is not old.similarities
    return is_new_list and state.history.chosen.isdisjoint({"rho", "scales"})


def apply_suggestion(state: State) -> None:
    link.apply(state, suggested_settings(state.dataset).items())
