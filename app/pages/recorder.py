"""The words that the recorder's dialog is given. assets/html/recorder.html is that dialog."""

from ..drawing.scene import Scene

_MOST_STUDIED = 600


def words_to_study(scene: Scene) -> list[str]:
    """In alphabetical order, which does not give the categories away."""
    return sorted(map(scene.translate, scene.hierarchy.words), key=str.casefold)[:_MOST_STUDIED]


def phrases(scene: Scene) -> list[str]:
    """The entries that a typed space does not end, such as "mustard greens"."""
    return [word for word in scene.hierarchy.words if " " in word]
