"""Gives a newly loaded list its suggested ρ and scales, unless the visitor has chosen their own."""

from trajlift_core import defaults

from ..drawing.scene import Scene
from ..state import Dataset, State, link

PAPERS_SETTINGS = {"scales": "paper", "rho": f"{defaults.RHO:g}", "tau": "meso"}


def suggested_settings(dataset: Dataset) -> dict[str, str]:
    """The suggestion for a list, as the texts of keys."""
    suggestion = dataset.suggestion
    tau = "meso" if len(suggestion.scale_times) > 1 else "micro"
    return {"scales": "levels", "rho": f"{suggestion.rho:g}", "tau": tau}


def follows_suggestion(scene: Scene) -> bool:
    return bool(scene["scales"] == "levels" and scene["rho"] == scene.dataset.suggestion.rho)


def is_free_to_suggest(state: State) -> bool:
    """Whether the visitor has left ρ and the scales alone, or has only followed the last suggestion."""
    return state.history.chosen.isdisjoint({"rho", "scales"}) or follows_suggestion(Scene.of(state))


def apply_suggestion(state: State) -> None:
    link.apply(state, suggested_settings(state.dataset).items())
