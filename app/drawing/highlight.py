"""What the browser needs in order to pick out a subject. assets/js/plot/highlight.js does the fading."""

from typing import Any

from .scene import Scene


def subject_table(scene: Scene) -> dict[str, Any]:
    """A SubjectTable of assets/js/plot/subjects.js."""
    subjects = scene.subjects
    pairs = enumerate(zip(subjects.names, scene.subject_labels, strict=False))
    return {
        "names": subjects.names,
        "labels": {number: label for number, (name, label) in pairs if label != name},
        "words": len(scene.hierarchy),
        "spans": subjects.spans,
        "first_scale": subjects.first_scale,
    }


def kept_highlight(scene: Scene) -> dict[str, Any] | None:
    """For a picture or a component, in which nobody points."""
    return {"table": subject_table(scene), "name": scene["highlight"]} if scene["highlight"] else None
