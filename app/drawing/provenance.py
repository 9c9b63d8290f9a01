"""Settings in words, for the pin and for a picture's small print, which also names the source of its data."""

from collections.abc import Collection
from typing import Any
from urllib.parse import parse_qsl

from trajlift_core.common.defaults import CAP

from ..state import State, to_text
from ..state.graphs import ALL, FILE, FOLLOWS_GRAPH
from ..state.kinds import Switch
from ..text import Count, format_float, num
from .controls import describe, keys_for
from .scene import Scene
from .spec import FigureSpec, Frame

_MOST_MOVES = 3  # that are named one by one
_LEARNED_BY_A_MODEL = ("rho", "r", "p90", "phi")


def provenance(figure: FigureSpec, scene: Scene, live: Collection[str] = ()) -> dict[str, Any]:
    """The small print as JSON, for assets/js/page/menu.js.

    Each of the "settings" is a text. For a key in ``live`` it is instead a `_pattern`, which the page fills.
    """
    keys = list(figure.printed) or [key for key in keys_for([figure]) if key in figure.follows]
    if figure.ghosts:
        keys.append("pin")
    keys.append("highlight")
    model = scene.dataset.classifier if figure.draws == "model" else None
    if model:
        keys = [key for key in keys if key not in _LEARNED_BY_A_MODEL]
    settings = [_pattern(key, scene) if key in live else setting_text(key, scene) for key in keys]
    if model:
        settings.append(scene.t("stamp.model", rho=num(model.rho)))
    source, invented = _source(figure, scene)
    about_list = [] if figure.draws == "small graph" else _about_list(figure, scene)
    return {"settings": [*about_list, *settings], "source": source, "invented": invented}


def provenance_text(figure: FigureSpec, scene: Scene, frame: Frame) -> str:
    """The small print as one line."""
    parts = (source_text(figure, scene, frame), *provenance(figure, scene)["settings"])
    return " · ".join(filter(None, parts))


def source_text(figure: FigureSpec, scene: Scene, frame: Frame) -> str:
    """Where the data came from. A frame's own "source" takes the place of the usual one."""
    return frame.get("source", _source(figure, scene)[0])


def is_invented(figure: FigureSpec, scene: Scene, frame: Frame) -> bool:
    return bool(frame.get("invented", _source(figure, scene)[1]))


def shown_values(scene: Scene) -> dict[str, str]:
    """The keys that are shown otherwise than a link writes them. A scale's name is shown as its time."""
    tau = float(f"{scene.tau:.3g}") if isinstance(scene["tau"], str) else scene.tau
    return {"tau": format_float(tau), "pin": pin_text(scene)}


def setting_text(key: str, scene: Scene) -> str:
    """Such as "ρ = 10". A switch that is off gives nothing."""
    pattern = _pattern(key, scene)
    value = shown_values(scene)[key] if key in ("tau", "pin") and not pattern["as_written"] else scene[key]
    text = to_text(float(f"{value:.6g}") if isinstance(value, float) else value)
    label = pattern["labels"].get(text, text)
    return pattern["text"].replace("{value}", label) if label else ""


def pin_text(scene: Scene) -> str:
    """The settings that a pin stands for: those that every link names, and any that is not at its default."""
    if not (pin := scene["pin"]):
        return ""
    t, pinned = scene.t, scene.replace(**pin)
    pause = t("pin.pause", word=scene.translate(pinned.current), pause=scene.pause_text(pinned["latency"]))
    own_wording = {
        "rho": f"ρ = {num(pinned['rho'])}",
        "tau": f"τ = {num(pinned.tau)}",
        "position": pause,
        "latency": pause,
        "pauses": t("pin.pauses"),
    }
    keys = [key for key, _ in parse_qsl(pin.query)]
    settings = [own_wording.get(key) or setting_text(key, pinned) for key in keys]
    return t("pin.text", settings=t.listing(dict.fromkeys(settings)))


def _pattern(key: str, scene: Scene) -> dict[str, Any]:
    """The words around a key's value, and the label of each value that is not shown as a link writes it."""
    t, parameter = scene.t, State.declared()[key]
    declaration, labels = parameter.declaration, {}
    as_written = key == "tau" and scene["each"].key == "rho"  # a scale then has another time in each copy
    if as_written:
        labels = dict(zip(scene.scale_names, scene.scale_labels, strict=True))
    elif key == "highlight":
        pairs = zip(scene.subjects.names, scene.subject_labels, strict=False)
        labels = {name: label for name, label in pairs if name != label}
    elif isinstance(parameter, Switch):
        labels = {"0": "", "1": t(f"control.{key}")}
    elif key == "position":
        labels = {str(k + 1): f"{k + 1}, “{scene.translate(scene.recalled[k])}”" for k in scene.window}
    elif (
        declaration.control
        and declaration.options
        and not (declaration.private and not scene.dataset.words_key)
    ):
        labels = {value: label for value, label in describe(key, scene).options if value and value != label}
    return {
        "key": key,
        "text": t.strings.get(f"stamp.{key}", "{value}"),
        "labels": labels,
        "numeric": declaration.slider is not None,
        "as_written": as_written,
    }


def _about_list(figure: FigureSpec, scene: Scene) -> list[str]:
    t, built_in, moves, scales = scene.t, scene.dataset.origin.words_key, scene["moved"], scene["scales"]
    words, categories = Count(len(scene.hierarchy)), Count(len(scene.dataset.names(1)))
    sizes = "stamp.found_groups" if scene.dataset.has_found_groups else "stamp.words"
    texts = [t(f"list.{built_in}") if built_in else t(sizes, words=words, categories=categories)]
    if len(moves) > _MOST_MOVES:
        texts.append(t("stamp.moves", count=len(moves)))
    else:
        for word, path in moves:
            texts.append(t("stamp.move", word=scene.translate(word), category=scene.translate(path[-1])))
    texts += _about_graph(scene)
    if figure.draws == "recalls" and scene["switch"] != FOLLOWS_GRAPH:
        texts.append(t("stamp.switch", value=t(f"switch.{scene['switch']}")))
    if "p90" in figure.follows and (cap := scene.dataset.cap) != CAP:
        texts.append(t("stamp.no_cap") if cap is None else t("stamp.cap", value=num(cap)))
    if scales == "levels" and "rho" in figure.follows:
        texts.append(t("stamp.levels"))
    elif scales != "paper" and "rho" in figure.follows:
        texts.append(t("stamp.times", times=t.listing(map(num, scales))))
    return texts


def _about_graph(scene: Scene) -> list[str]:
    t, also = scene.t, scene["also"]
    if not scene.dataset.graph:
        return [t("stamp.first_categories")] if scene.hierarchy.also_in else []
    if scene["graph"] == FILE:
        return [t(f"stamp.{scene.dataset.graph.source}")]
    texts = [t("stamp.all_categories")] if scene["graph"] == ALL and scene.hierarchy.also_in else []
    if len(also) > _MOST_MOVES:
        return [*texts, t("stamp.additions", count=len(also))]
    for word, path in also:
        texts.append(t("stamp.added", word=scene.translate(word), category=scene.translate(path[-1])))
    return texts


def _source(figure: FigureSpec, scene: Scene) -> tuple[str, bool]:
    """Where the data came from, and whether they are invented."""
    t, recalls = scene.t, scene.dataset.own_recalls
    if figure.uses_sequence:
        drawn = [scene, scene.pinned] if scene.pinned and "pinned_sequence" in figure.drawn_for else [scene]
        sources = [t(f"stamp.from_{one.sequence_kind}", number=one["sequence"]) for one in drawn]
        return " · ".join(sources), any(one.sequence_kind in ("example", "cohort") for one in drawn)
    if figure.draws == "recalls" and recalls is not None:
        return t("stamp.from_sequences", count=Count(len(recalls))), False
    if figure.draws in ("recalls", "walks"):
        return t(f"stamp.from_{figure.draws}"), True
    return "", False
