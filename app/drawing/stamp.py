"""The small print under a picture: the settings that it was drawn at, and where its data came from."""

from collections.abc import Collection
from typing import Any

from ..state import to_text
from ..text import Count, num
from .controls import describe, keys_for, pin_text, shown_tau
from .scene import Scene
from .spec import FigureSpec, Frame

_TRAINING = ("context", "negatives", "subsample")
_MOST_MOVES = 3


def stamp(figure: FigureSpec, scene: Scene, live: Collection[str] = ()) -> dict[str, Any]:
    """As JSON, for assets/js/menu.js.

    Each of the ``settings`` is text. For a ``live`` key it is instead a `_pattern`, which the page fills.
    """
    keys = [key for key in keys_for([figure]) if key in figure.follows]
    keys += ["pin"] * bool(figure.ghosts)
    if figure.draws == "corpus":
        keys = [*_TRAINING, *{"start"} & figure.follows]
    if learned := figure.draws == "model" and scene.dataset.classifier:  # it follows none of these
        keys = [key for key in keys if key not in ("rho", "r", "p90")]
    settings = [_pattern(key, scene) if key in live else setting(key, scene) for key in keys]
    settings += [scene.t("stamp.model", rho=num(learned.rho))] if learned else []
    source, invented = _source(figure, scene)
    return {"settings": [*_list(figure, scene), *settings], "source": source, "invented": invented}


def stamp_text(figure: FigureSpec, scene: Scene, frame: Frame) -> str:
    made = stamp(figure, scene)
    return " · ".join(filter(None, (frame.get("source", made["source"]), *made["settings"])))


def is_invented(figure: FigureSpec, scene: Scene, frame: Frame) -> bool:
    return bool(frame.get("invented", _source(figure, scene)[1]))


def setting(key: str, scene: Scene) -> str:
    """Such as "ρ = 10". A switch that is off gives nothing."""
    pattern = _pattern(key, scene)
    value = {"tau": shown_tau, "pin": pin_text}.get(key, lambda scene: scene[key])(scene)
    text = to_text(float(f"{value:.6g}") if isinstance(value, float) else value)
    label = pattern["labels"].get(text, text)
    return pattern["text"].replace("{value}", label) if label else ""


def _pattern(key: str, scene: Scene) -> dict[str, Any]:
    """The words round a key's value, and the values that are spelled otherwise than in a link."""
    t, labels = scene.t, {}
    if key in ("first_order", "shuffle", "subsample"):
        labels = {"0": "", "1": t(f"control.{key}")}
    elif key == "position":
        labels = {str(k + 1): f"{k + 1}, “{scene.say(scene.recalled[k])}”" for k in scene.window}
    elif key in ("scale", "start") or (key == "word" and scene.dataset.words_key):
        labels = {value: label for value, label in describe(key, scene).options if value != label}
    return {"key": key, "text": t.strings.get(f"stamp.{key}", "{value}"), "labels": labels}


def _list(figure: FigureSpec, scene: Scene) -> list[str]:
    t, name, moves, scales = scene.t, scene.dataset.origin.words_key, scene["moved"], scene["scales"]
    words, categories = Count(len(scene.hierarchy)), Count(len(scene.dataset.names(1)))
    told = [t(f"list.{name}") if name else t("stamp.words", words=words, categories=categories)]
    if len(moves) > _MOST_MOVES:
        told.append(t("stamp.moves", count=len(moves)))
    else:
        told += [t("stamp.move", word=scene.say(word), category=scene.say(path[-1])) for word, path in moves]
    if scales != "paper" and "rho" in figure.follows:
        told.append(
            t("stamp.levels") if scales == "levels" else t("stamp.times", times=t.listing(map(num, scales)))
        )
    return told


def _source(figure: FigureSpec, scene: Scene) -> tuple[str, bool]:
    """Where the data came from, and whether they are invented."""
    t, recalls = scene.t, scene.dataset.own_recalls
    if figure.uses_sequence:
        kind = scene.sequence_kind
        return t(f"stamp.from_{kind}", number=scene["sequence"]), kind in ("example", "cohort")
    if figure.draws == "recalls" and recalls is not None:
        return t("stamp.from_sequences", count=Count(len(recalls))), False
    if figure.draws in ("recalls", "walks"):
        return t(f"stamp.from_{figure.draws}"), True
    return "", False
