"""The symbols in the prose's formulas. Pointing at one shows its meaning and its present value.

`mark_symbols` finds them in the MathML, so the prose needs no markup of its own. Their meanings are under
[symbol] in assets/text. assets/js/page/symbols.js shows them, and asks for the value with the action
"symbol.NAME". A value is a `Part`, so an offline file can hold it as it holds a figure's frames.

A symbol's value is that of the figure that its formula explains. So z has several, and `_VALUES_IN_PROSE`
says which piece of prose takes which.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
from latex2mathml.converter import convert
from markupsafe import Markup

from trajlift_core import kernel

from ..drawing.scene import Scene
from ..drawing.small_graph import heated_index, heats_by_step, small_graph, word_names, written
from ..drawing.spec import Frame, Part, follows_in_batches
from ..state.heat_steps import STEP_SIZES
from ..text import Text, num

VALUE_SLOT = "symbol-value"  # the id of the element that shows the value
_MATH = re.compile(r"<math .*?</math>", re.DOTALL)
_STRETCH_KEYS = ("rho", "r", "p90", "phi", "scale")
_LEVELS = ("words", "categories", "domains")
_COLOURS = dict.fromkeys(("heat", "next_heat", "one_hot", "modulated"), "heat") | dict.fromkeys(
    ("pause", "phi", "stretched", "residual"), "pause"
)


@dataclass(frozen=True)
class Symbol:
    """
    Attributes:
        tex: How the prose writes it.
        value: Gives the sentence on its present value, if it has one.
        figure: The figure that shows that value. In an offline file, the same keys move both.
        meaning: The name of the symbol whose meaning it has, if it is only another value of that symbol.
        any_subscript: Whether it is still this symbol with a subscript that no other symbol claims.
    """

    tex: str
    value: Part | None = None
    figure: str = "stretch"
    meaning: str = ""
    any_subscript: bool = False


def _value(sentence: Callable[[Scene], str], *keys: str) -> Part:
    return Part(lambda scene: {VALUE_SLOT: sentence(scene)}, keys)


def _number(value: Callable[[Scene], float], *keys: str) -> Part:
    return _value(lambda scene: scene.t("symbol_value.number", value=num(value(scene))), *keys)


def _range(values: Callable[[Scene], np.ndarray], *keys: str) -> Part:
    def sentence(scene: Scene) -> str:
        array = values(scene)
        least, greatest = num(array.min()), num(array.max())
        key = "symbol_value.number" if least == greatest else "symbol_value.range"
        return scene.t(key, value=least, least=least, greatest=greatest)

    return _value(sentence, *keys)


def _size(key: str, per_word: int = 1) -> Part:
    return _value(lambda scene: scene.t(key, count=f"{per_word * len(scene.hierarchy):,}"))


def _by_name(scene: Scene, names: Iterable[str], values: Iterable[float]) -> str:
    pairs = (
        scene.t("symbol_value.for_name", name=name, value=num(value))
        for name, value in zip(names, values, strict=True)
    )
    return scene.t("symbol_value.each", values=scene.t.listing(pairs))


def _weights(scene: Scene) -> np.ndarray:
    """The weights at the least and the greatest distance of the graph."""
    return scene["rho"] ** -np.array([0.0, scene.dataset.greatest_distance - 1])


def _surviving(scene: Scene) -> str:
    shares = kernel.heat(scene.scale_times, scene.diffusion.eigenvalues[-1])
    return _by_name(scene, scene.scale_labels, shares)


def _chosen_pause(scene: Scene) -> str:
    pause = scene.pause_text(scene["latency"])
    return scene.t("symbol_value.pause", pause=pause, word=scene.translate(scene.current))


@follows_in_batches("rho", "word", "tau", over="tau")
def _heat(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    word = scene.translate(scene["word"])
    own_heats = scene.diffusion.heat([scene["word"]] * len(taus), taus)[:, scene.word_index]
    for tau, heat in zip(taus, own_heats, strict=True):
        yield {VALUE_SLOT: scene.t("symbol_value.heat", tau=num(tau), word=word, value=num(heat))}


def _after_pause(key: str, values: Callable[[Scene, float, np.ndarray], np.ndarray]) -> Part:
    """For the chosen word of the recall. ``values`` is given the scale's time and the stretched times."""

    @follows_in_batches(*_STRETCH_KEYS, "position", "latency", over="latency")
    def part(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
        scale = scene.scale_names.index(scene["scale"])
        names = {"word": scene.translate(scene.current), "scale": scene.scale_label(scale)}
        for value in values(scene, scene.scale_times[scale], scene.lift.times(pauses)[:, scale]):
            yield {VALUE_SLOT: scene.t(key, value=num(value), **names)}

    return part


def _own_heats(scene: Scene, tau: float, times: np.ndarray) -> np.ndarray:
    return scene.diffusion.heat([scene.current] * len(times), times)[:, scene.hierarchy.index(scene.current)]


def _residual_lengths(scene: Scene, tau: float, times: np.ndarray) -> np.ndarray:
    return np.linalg.norm(scene.diffusion.change([scene.current] * len(times), tau, times), axis=1)


def _unstretched_heats(scene: Scene, tau: float, times: np.ndarray) -> np.ndarray:
    return _own_heats(scene, tau, np.full(len(times), tau))


def _small_heats(scene: Scene, key: str, heats: np.ndarray, **fields: str) -> str:
    pairs = (
        scene.t("symbol_value.for_name", name=name, value=written(heat))
        for name, heat in zip(word_names(scene), heats, strict=True)
    )
    return scene.t(key, values=scene.t.listing(pairs), **fields)


def _stepped(key: str, further_steps: int) -> Part:
    def sentence(scene: Scene) -> str:
        heats = heats_by_step(scene, heated_index(scene), scene["steps_taken"] + further_steps)
        return _small_heats(scene, key, heats[-1])

    return _value(sentence, "rho", "small_graph", "heated", "step_size", "steps_taken")


@follows_in_batches("rho", "small_graph", "heated", "tau", over="tau")
def _exact_heats(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    graph = small_graph(scene)
    heats = graph.diffusion.heat([graph.words[heated_index(scene)]] * len(taus), taus)
    for tau, row in zip(taus, heats, strict=True):
        yield {VALUE_SLOT: _small_heats(scene, "symbol_value.exact", row, tau=num(tau))}


def _small_weights(scene: Scene) -> np.ndarray:
    return small_graph(scene).diffusion.weights()[0, 1:]


_SMALL_SQUARE = _value(lambda s: s.t("symbol_value.square", count=len(word_names(s))), "small_graph")

SYMBOLS = {
    "rho": Symbol(r"\rho", _number(lambda scene: scene["rho"], "rho")),
    "distance": Symbol(
        "d", _value(lambda s: s.t("symbol_value.distance", greatest=num(s.dataset.greatest_distance)))
    ),
    "weights": Symbol("W", _range(_weights, "rho"), any_subscript=True),
    "degrees": Symbol(
        "D", _range(lambda s: small_graph(s).diffusion.degrees, "rho", "small_graph"), "heat-steps"
    ),
    "identity": Symbol("I", _SMALL_SQUARE, "heat-steps"),
    "laplacian": Symbol("L", _size("symbol_value.square")),
    "step": Symbol("h", _number(lambda scene: STEP_SIZES[scene["step_size"]], "step_size"), "heat-steps"),
    "heat": Symbol("z", _heat, any_subscript=True),
    "next_heat": Symbol(r"z_{\mathrm{next}}", _stepped("symbol_value.next", 1), "heat-steps"),
    "tau": Symbol(r"\tau", _number(lambda scene: scene.tau, "rho", "tau")),
    "one_hot": Symbol(
        "e_v",
        _value(
            lambda s: s.t("symbol_value.word", word=word_names(s)[heated_index(s)]), "small_graph", "heated"
        ),
        "heat-steps",
    ),
    "exp": Symbol(r"\exp"),
    "part": Symbol("p", any_subscript=True),
    "eigenvalue": Symbol(
        r"\lambda", _range(lambda scene: scene.diffusion.eigenvalues, "rho"), any_subscript=True
    ),
    "fastest": Symbol(r"\lambda_{\mathrm{max}}", _number(lambda s: s.diffusion.eigenvalues[-1], "rho")),
    "surviving": Symbol(r"\alpha_s", _value(_surviving, "rho")),
    "scale_time": Symbol(r"\tau_s", _value(lambda s: _by_name(s, s.scale_labels, s.scale_times), "rho")),
    "pause": Symbol(r"\delta", _value(_chosen_pause, "position", "latency")),
    "long_pause": Symbol(
        r"\delta_{90}", _value(lambda s: s.t("symbol_value.seconds", value=num(s["p90"])), "p90")
    ),
    "phi": Symbol(
        r"\varphi", _value(lambda s: s.t("symbol_value.named", value=s.t(f"phi.{s['phi']}")), "phi")
    ),
    "gamma": Symbol(r"\gamma", _number(lambda scene: scene.lift.gamma, "r", "p90", "phi")),
    "r": Symbol("r", _number(lambda scene: scene["r"], "r")),
    "stretched": Symbol(
        r"\tilde{\tau}", _after_pause("symbol_value.for_word", lambda s, tau, times: times), "pause"
    ),
    "modulated": Symbol(r"z_{\mathrm{mod}}", _after_pause("symbol_value.modulated", _own_heats), "pause"),
    "residual": Symbol(r"{\Delta z}", _after_pause("symbol_value.residual", _residual_lengths), "pause"),
    "layer_norm": Symbol(r"\mathrm{LayerNorm}"),
    "join": Symbol(r"\Vert"),
    "block": Symbol("Z", _size("symbol_value.entries", 2), any_subscript=True),
    "gate_matrix": Symbol("G", _size("symbol_value.square", 2), any_subscript=True),
    "sigmoid": Symbol(r"\sigma"),
    "entrywise": Symbol(r"\odot"),
    "fused": Symbol("F", _size("symbol_value.entries", 2), any_subscript=True),
}


def _variant(name: str, value: Part, figure: str) -> Symbol:
    return replace(SYMBOLS[name], value=value, figure=figure, meaning=name)


SYMBOLS |= {
    "small_weights": _variant("weights", _range(_small_weights, "rho", "small_graph"), "heat-steps"),
    "small_laplacian": _variant("laplacian", _SMALL_SQUARE, "heat-steps"),
    "stepped_heat": _variant("heat", _stepped("symbol_value.stepped", 0), "heat-steps"),
    "exact_heat": _variant("heat", _exact_heats, "heat-steps"),
    "unstretched_heat": _variant("heat", _after_pause("symbol_value.modulated", _unstretched_heats), "pause"),
}
_VALUES_IN_PROSE = {
    "explainer.laplacian": ("small_laplacian", "stepped_heat"),
    "note.laplacian.text": ("small_laplacian", "small_weights"),
    "explainer.exponential": ("small_laplacian", "exact_heat"),
    "note.exponential.text": ("small_laplacian",),
    "explainer.residual": ("unstretched_heat",),
    "explainer.why_residual": ("unstretched_heat",),
    "more.first_order": ("unstretched_heat",),
}


def present_value(scene: Scene, name: str) -> dict[str, str]:
    """The text for the element that shows a symbol's value."""
    value = SYMBOLS[name].value
    return value.compute(scene) if value else {}


def _parse(mathml: str) -> ElementTree.Element:
    """Without the namespace, which HTML does not need, and which ElementTree would write into every tag."""
    return ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", mathml))


def _shape(element: ElementTree.Element) -> tuple:
    """What an element is made of, so that the same symbol has the same shape wherever it stands."""
    return element.tag, element.text, element.get("mathvariant"), *map(_shape, element)


@cache
def _names_by_shape() -> dict[tuple, str]:
    return {
        _shape(_parse(convert(symbol.tex))[0][0]): name
        for name, symbol in SYMBOLS.items()
        if not symbol.meaning
    }


def _symbols_in(element: ElementTree.Element) -> Iterator[tuple[ElementTree.Element, str]]:
    """The outermost elements that are symbols, with their names. So τ_s is one symbol, and not a τ."""
    name = _names_by_shape().get(_shape(element))
    if name is None and element.tag == "msub":
        base = _names_by_shape().get(_shape(element[0]))
        name = base if base and SYMBOLS[base].any_subscript else None
    if name:
        yield element, name
    else:
        for child in element:
            yield from _symbols_in(child)


def _colour_of(element: ElementTree.Element, name: str) -> str:
    """What a symbol has the colour of, as its marks have. assets/css/article.css has those colours."""
    subscript = "".join(element[1].itertext()) if element.tag == "msub" else ""
    return subscript if subscript in _LEVELS else _COLOURS.get(name, "")


@cache
def mark_symbols(key: str, t: Text) -> Markup:
    """Some prose, with each symbol's name and meaning. The Tab key stops at each one's first use."""
    variants = {SYMBOLS[name].meaning: name for name in _VALUES_IN_PROSE.get(key, ())}
    seen: set[str] = set()

    def mark(match: re.Match[str]) -> str:
        math = _parse(match[0])
        for element, name in _symbols_in(math):
            element.attrib |= {"data-symbol": variants.get(name, name), "data-meaning": t(f"symbol.{name}")}
            if colour := _colour_of(element, name):
                element.set("class", f"of-{colour}")
            if SYMBOLS[name].value:
                element.set("data-has-value", "")
            if name not in seen:
                element.set("tabindex", "0")
                seen.add(name)
        return ElementTree.tostring(math, encoding="unicode")

    return Markup(_MATH.sub(mark, t.prose(key)))
