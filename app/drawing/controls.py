"""The controls, as descriptions that the article turns into form elements and `Controls` into widgets."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl

import numpy as np

from trajlift_core.defaults import CAP

from ..state import BUILT_IN, State
from ..state.edits import category_texts
from ..state.replay import onsets
from ..text import num, percent, tidy
from .scene import Scene
from .spec import FigureSpec

BAR = ("rho", "tau", "word")
ORDER = (
    *BAR,
    *("r", "p90", "sequence", "position", "latency", "replay", "scale", "first_order", "category"),
    *("variant", "probe_scales", "noise", "shuffle", "learners", "start", "misfiled", "by"),
)
REPLAY_SPEED = 2  # times as fast as life
_MOST_MOMENTS, _MOST_STUDIED = 3000, 600


@dataclass(frozen=True)
class Control:
    """``stops`` are a slider's values in order, so the browser needs no formula for a log scale."""

    key: str
    kind: str
    stops: Sequence[float] = ()
    options: Sequence[tuple[str, str]] = ()
    fixed: bool = False  # in an offline file


@lru_cache(maxsize=64)
def log_stops(low: float, high: float, count: int, digits: int = 3) -> list[float]:
    return sorted({float(f"{value:.{digits}g}") for value in np.geomspace(low, high, count)})


def replay_stops(scene: Scene, most: int) -> list[float]:
    """Tenths of a second, or a multiple of that, and the moment of each word."""
    times = onsets(scene.dataset.sequence(scene["sequence"])[1])
    step = math.ceil(10 * times[-1] / most) / 10
    return np.union1d(np.arange(0, times[-1], step).round(6), times[:: 1 + len(times) // most]).tolist()


def keys_for(figures: Iterable[FigureSpec]) -> list[str]:
    """The controls that matter to some figures."""
    wanted = {key for figure in figures for key in (*figure.follows, *figure.controls)}
    return [key for key in ORDER if key in wanted]


def describe(key: str, scene: Scene) -> Control:
    if stops := _stops(key, scene):
        return Control(key, "slider", stops)
    kinds = {"category": "select", "scale": "buttons", "sequence": "stepper"}
    kinds |= {"probe_scales": "checks", "learners": "checks"}
    options = _options(key, scene)
    return Control(key, kinds.get(key, "select" if options else "check"), options=options)


def _stops(key: str, scene: Scene) -> list[float]:
    rho_max, tau_max = scene.dataset.rho_max, scene.dataset.tau_max
    if key == "rho":
        return log_stops(1, rho_max, 1 + 100 * round(math.log10(rho_max)))
    if key == "tau":
        return [0, *log_stops(0.01, tau_max, min(1 + 60 * round(2 + math.log10(tau_max)), 901))]
    if key == "replay":
        return replay_stops(scene, _MOST_MOMENTS)
    if step := {"r": 0.1, "p90": 0.1, "latency": 0.1, "noise": 0.02}.get(key):
        rule = State.declared()[key]
        low, high = (0.5, CAP) if key == "p90" else (rule.least, rule.most)  # δ90's box takes more
        return np.arange(low, high + step / 2, step).round(6).tolist()
    return []


def _options(key: str, scene: Scene) -> list[tuple[str, str]]:
    """Each choice as its link text and its label."""
    declared = State.param.objects(False).get(key)
    match key:
        case "category":
            texts = category_texts(scene.dataset).items()
            return [(text, " / ".join(map(scene.say, path[-1 - text.count("/") :]))) for path, text in texts]
        case "word":
            return [(word, scene.say(word)) for word in scene.hierarchy.words]
        case "by":
            return [("", scene.t("control.no_groups")), *((name, name) for name in scene.dataset.groupings)]
        case "position":
            return [(str(k), f"{k} {scene.say(word)}") for k, word in enumerate(scene.recalled, 1)]
        case "scale":
            return list(zip(scene.scale_names, scene.scale_labels, strict=True))
        case "probe_scales":
            return [(name, scene.scale_label(s)) for s, name in enumerate(declared.objects)]
        case "learners":
            return [(name, scene.t(f"method.{name}")) for name in declared.objects]
        case "context" | "negatives":
            return [(str(n), str(n)) for n in range(declared.bounds[0], declared.bounds[1] + 1)]
        case "misfiled":
            return [(tidy(x), percent(x)) for x in sorted({0, 0.1, 0.25, 0.5, 0.75, scene["misfiled"]})]
        case "list":
            return [(name, scene.t(f"list.{name}")) for name in dict.fromkeys([*BUILT_IN, scene["list"]])]
    options = getattr(State.declared()[key], "options", ())
    return [(name, scene.t.strings.get(f"{key}.{name}", name)) for name in options]


def last_move(scene: Scene) -> str:
    """What an Undo would take back."""
    word, path = scene["moved"][-1]
    return scene.t("control.moved", word=scene.say(word), category=scene.say(path[-1]))


def pin_text(scene: Scene) -> str:
    """The settings that a pin stands for: ρ, τ, the word, and any other that is not at its default."""
    if not (pin := scene["pin"]):
        return ""
    t, then, named = scene.t, scene.replace(**pin), dict(parse_qsl(pin.query))
    pause = t("pin.pause", word=scene.say(then.current), pause=scene.pause_text(then["latency"]))
    others = {
        "r": f"r = {num(then['r'])}",
        "p90": f"δ₉₀ = {scene.pause_text(then['p90'])}",
        "position": pause,
        "latency": pause,
        "pauses": t("pin.pauses"),
        "scale": scene.scale_label(scene.scale_names.index(then["scale"])),
        "first_order": t("control.first_order"),
    }
    told = [f"ρ = {num(then['rho'])}", f"τ = {num(then.tau)}", f"“{scene.say(then['word'])}”"]
    return t(
        "pin.text", settings=t.listing(dict.fromkeys([*told, *(others[k] for k in others if k in named)]))
    )


def shown_tau(scene: Scene) -> str:
    """A scale's time has three digits. A number stays as it was given."""
    return tidy(float(f"{scene.tau:.3g}") if isinstance(scene["tau"], str) else scene.tau)


def words_to_study(scene: Scene) -> list[str]:
    """In an order that does not give the categories away."""
    return sorted(map(scene.say, scene.hierarchy.words), key=str.casefold)[:_MOST_STUDIED]
