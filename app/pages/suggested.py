"""The links with which the page offers a list's suggested settings, and the paper's."""

from trajlift_core.common import defaults

from ..drawing.scene import Scene
from ..state import Dataset

PAPERS_SETTINGS = {"scales": "paper", "rho": f"{defaults.RHO:g}", "tau": "meso"}


def suggested_settings(dataset: Dataset) -> dict[str, str]:
    """The suggestion for a list, as keys with their values written as in a link."""
    suggestion = dataset.suggestion
    tau = "meso" if len(suggestion.scale_times) > 1 else "micro"
    return {"scales": "levels", "rho": f"{suggestion.rho:g}", "tau": tau}


def follows_suggestion(scene: Scene) -> bool:
    return bool(scene["scales"] == "levels" and scene["rho"] == scene.dataset.suggestion.rho)
