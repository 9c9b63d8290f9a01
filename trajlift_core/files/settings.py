"""A hierarchy and its settings as a versioned JSON file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .._checks import number
from ..defaults import CAP, P90, PHI, RHO, R
from ..graph import WordGraph
from ..hierarchy import Hierarchy
from ..lift import TrajLift
from ..messages import InputError, UnknownWordError
from ..pause_curves import check_curve_name
from . import saved_graph
from .atomic import Target, open_target
from .nested import parse_json
from .source import LIMITS, Limits, decode, load

FORMAT = "trajlift-settings"
_VERSION = 2  # it adds φ and the graph. A file that needs neither is still written as version 1.
_LIFT_SETTINGS = ("rho", "r", "p90", "cap", "scale_times")


@dataclass(frozen=True)
class Settings:
    """What a `TrajLift` is made from, in a form that can be saved as a JSON file.

    Attributes:
        hierarchy: The words and their groups.
        rho: ρ, the factor by which an edge gets weaker with each level climbed.
        r: The factor by which a pause of δ90 stretches τ.
        p90: δ90 in seconds.
        cap: Longer pauses count as this many seconds. None for no cap.
        scale_times: τ of each scale, finest first. None for those of micro, meso and macro.
        view: Any other state that an interface wants to save, as text by name.
        phi: The name of the curve φ through which pauses pass: "log", "sqrt" or "linear".
        graph: A `WordGraph` of the hierarchy's words, or None for the hierarchy's own tree.

    Examples:
        >>> from trajlift_core import hkllt
        >>> saved = Settings(hkllt(), rho=30, p90=8).to_bytes()
        >>> lift = Settings.load(saved).to_lift()
        >>> lift.rho, lift.p90
        (30.0, 8.0)
    """

    hierarchy: Hierarchy
    rho: float = RHO
    r: float = R
    p90: float = P90
    cap: float | None = CAP
    scale_times: tuple[float, ...] | None = None
    view: Mapping[str, str] = field(default_factory=dict)
    phi: str = PHI
    graph: WordGraph | None = None

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {
            "rho": number("rho", self.rho, least=1),
            "r": number("r", self.r, least=1),
            "p90": number("p90", self.p90, least=0, exclusive=True),
        }
        if self.cap is not None:
            checked["cap"] = number("cap", self.cap, least=0, exclusive=True)
        times = self.scale_times
        if times is not None:
            if isinstance(times, str | Mapping) or not hasattr(times, "__len__") or not len(times):
                raise InputError("scale_times must be a list of at least one number.")
            checked["scale_times"] = tuple(number("scale_times", time, least=0) for time in times)
        if not isinstance(self.view, Mapping) or not all(
            isinstance(text, str) for pair in self.view.items() for text in pair
        ):
            raise InputError("view must map text to text.")
        check_curve_name(self.phi)
        if self.graph is not None and getattr(self.graph, "hierarchy", None) != self.hierarchy:
            raise InputError("The graph and the hierarchy must have the same words and groups.")
        for name, value in checked.items():
            object.__setattr__(self, name, value)  # the class is frozen

    def to_lift(self) -> TrajLift:
        """Build the lift that these settings describe.

        Returns:
            A new `TrajLift`.
        """
        numbers = {name: getattr(self, name) for name in _LIFT_SETTINGS}
        return TrajLift(self.graph or self.hierarchy, phi=self.phi, **numbers)

    def to_bytes(self) -> bytes:
        """Encode the settings as `save` writes them.

        Returns:
            Versioned JSON in UTF-8.
        """
        is_plain = self.phi == PHI and self.graph is None
        saved = {
            "format": FORMAT,
            "version": 1 if is_plain else _VERSION,
            **{name: getattr(self, name) for name in _LIFT_SETTINGS},
        }
        if not is_plain:
            saved["phi"] = self.phi
        saved |= {"view": dict(self.view), "hierarchy": self.hierarchy.to_tree()}
        if self.hierarchy.also_in:
            saved["also_in"] = self.hierarchy.also_in
        if self.graph:
            saved["graph"] = saved_graph.to_json(self.graph)
        return (json.dumps(saved, ensure_ascii=False, indent=2) + "\n").encode(errors="backslashreplace")

    def save(self, target: Target) -> None:
        """Write the settings as a JSON file.

        Args:
            target: A path or a binary stream. An earlier file stays whole until the new one is complete.
        """
        with open_target(target) as stream:
            stream.write(self.to_bytes())

    @classmethod
    def load(cls, source: Any, *, limits: Limits = LIMITS) -> "Settings":
        """Read a settings file.

        Args:
            source: A path, the file's bytes, or a ``(name, bytes)`` pair.
            limits: The largest file and hierarchy to accept.

        Returns:
            The settings.

        Raises:
            InputError: If it is not a valid settings file of a known version.
        """
        file = load(("settings.json", source) if isinstance(source, bytes) else source, limits)
        text, _ = decode(file)
        settings = parse_settings(file.name, text, limits)
        if settings is None:
            raise InputError("{name} is not a TrajLift settings file.", name=file.name)
        return settings


def parse_settings(name: str, text: str, limits: Limits) -> Settings | None:
    """The settings in a JSON text, or None if it is some other JSON."""
    saved = parse_json(name, text)
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        return None
    if saved.get("version") not in (1, "1", _VERSION, str(_VERSION)):
        raise InputError(
            "{name} has format version {found}, but this release reads version {known}.",
            name=name,
            found=repr(saved.get("version"))[:20],
            known=_VERSION,
        )
    # Building the hierarchy recurses, so first check its depth, a level at a time.
    nodes = [saved.get("hierarchy", [])]
    depth = 1
    while nodes := [child for node in nodes if isinstance(node, dict) for child in node.values()]:
        depth += 1
        limits.check_levels(name, depth)
    try:
        hierarchy = Hierarchy(saved.get("hierarchy", []), also_in=saved.get("also_in"))
        graph = None if saved.get("graph") is None else saved_graph.from_json(saved["graph"], hierarchy)
        plain = {key: saved[key] for key in (*_LIFT_SETTINGS, "view", "phi") if key in saved}
        settings = Settings(hierarchy, graph=graph, **plain)
    except (InputError, UnknownWordError) as error:
        raise InputError("{name}: {cause}", name=name, cause=error.message) from None
    limits.check_hierarchy(name, hierarchy)
    return settings
