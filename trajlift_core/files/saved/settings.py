"""A hierarchy and its settings as a versioned JSON file."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...analysis.study import Study
from ...common.atomic import Target, open_target
from ...common.checks import number
from ...common.defaults import CAP, P90, PHI, RHO, R
from ...common.messages import InputError, UnknownWordError
from ...graph import WordGraph
from ...hierarchy import Hierarchy
from ...lift import TrajLift, check_curve_name, checked_p90, default_p90, p90_as_saved
from ...recalls import Recalls
from ..source import LIMITS, Limits, decode, load
from ..tables.nested import parse_json
from . import saved_graph

FORMAT = "trajlift-settings"
_VERSION = 3  # 2 added φ and the graph. 3 adds the rule for a switch, and always names the graph.
_PLAIN_CHOICES = ("rho", "r", "p90", "cap", "scale_times", "phi", "switch")  # which JSON holds as they are
_CHOICES = (*_PLAIN_CHOICES, "graph")


@dataclass(frozen=True)
class Settings:
    """What a `TrajLift` is made from, in a form that can be saved as a JSON file.

    Attributes:
        hierarchy: The words and their groups.
        rho: ρ, the factor by which an edge gets weaker with each level climbed. If neither it nor
            ``scale_times`` is given, they get the defaults of `TrajLift`.
        r: The factor by which a pause of δ90 stretches τ.
        p90: δ90 in seconds, at most the cap. By default 12.
        cap: Longer pauses count as this many seconds. None for no cap.
        scale_times: τ of each scale, finest first. None for those of micro, meso and macro.
        view: Any other state that an interface wants to save, as text by name.
        phi: The name of the curve φ through which pauses pass: "log", "sqrt" or "linear".
        graph: What heat flows on: a `WordGraph` of the hierarchy's words, or
            ``hierarchy.first_categories()``. By default all the categories of each word. It stays None if no
            word has several.
        switch: The rule for a switch, "first" or "shared", as in `Recalls`. With None it follows the graph.

    Examples:
        >>> from trajlift_core import hkllt
        >>> saved = Settings(hkllt(), rho=30, p90=8).to_bytes()
        >>> lift = Settings.load(saved).to_lift()
        >>> lift.rho, lift.p90
        (30.0, 8.0)
    """

    hierarchy: Hierarchy
    rho: float | None = None
    r: float = R
    p90: float | None = None
    cap: float | None = CAP
    scale_times: tuple[float, ...] | None = None
    view: Mapping[str, str] = field(default_factory=dict)
    phi: str = PHI
    graph: WordGraph | Hierarchy | None = None
    switch: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.graph, WordGraph | Hierarchy | None):
            raise InputError("The graph and the hierarchy must have the same words and groups.")
        study = self.to_study()
        rho, times = study.rho_and_scales
        cap = None if self.cap is None else number("cap", self.cap, least=0, exclusive=True)
        is_plain_tree = isinstance(study.graph_in_use, Hierarchy) and not self.hierarchy.also_in
        checked: dict[str, Any] = {
            "rho": number("rho", rho, least=1),
            "r": number("r", self.r, least=1),
            "cap": cap,
            "p90": checked_p90(default_p90(cap) if self.p90 is None else self.p90, cap),
            "graph": None if is_plain_tree else study.graph_in_use,
        }
        if times is not None:
            if isinstance(times, str | Mapping) or not hasattr(times, "__len__") or not len(times):
                raise InputError("scale_times must be a list of at least one number.")
            checked["scale_times"] = tuple(number("scale_times", time, least=0) for time in times)
        if not isinstance(self.view, Mapping) or not all(
            isinstance(text, str) for pair in self.view.items() for text in pair
        ):
            raise InputError("view must map text to text.")
        check_curve_name(self.phi)
        for name, value in checked.items():
            object.__setattr__(self, name, value)  # the class is frozen

    def to_lift(self) -> TrajLift:
        """Build the lift that these settings describe.

        Returns:
            A new `TrajLift`.
        """
        return self.to_study().lift

    def with_switch_rule(self, recalls: Recalls) -> Recalls:
        """Count the switches of some recalls as these settings do.

        Args:
            recalls: Recalls of this hierarchy's words.

        Returns:
            The same recalls, with the saved rule for a switch.
        """
        return self.to_study().with_switch_rule(recalls)

    def to_study(self) -> Study:
        """Use these settings as the choices of a study.

        Returns:
            A study without recalls.
        """
        return Study(self.hierarchy, **{name: getattr(self, name) for name in _CHOICES})

    @classmethod
    def of(cls, study: Study) -> "Settings":
        """Fix all the settings that a study uses.

        Args:
            study: The study.

        Returns:
            Settings that give the same numbers, and keep them when the recalls change.
        """
        rho, times = study.rho_and_scales
        in_use: dict[str, Any] = {"rho": rho, "scale_times": times, "p90": study.p90_in_use}
        return cls(study.hierarchy, **{name: getattr(study, name) for name in _CHOICES} | in_use)

    def to_bytes(self) -> bytes:
        """Encode the settings as `save` writes them.

        Returns:
            Versioned JSON in UTF-8.
        """
        saved = {
            "format": FORMAT,
            "version": _VERSION,
            **{name: getattr(self, name) for name in _PLAIN_CHOICES},
            "view": dict(self.view),
            "hierarchy": self.hierarchy.to_tree(),
            "also_in": self.hierarchy.also_in,
            "graph": saved_graph.to_json(self.graph or self.hierarchy),
        }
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
    if saved.get("version") not in [
        form(version) for version in range(1, _VERSION + 1) for form in (int, str)
    ]:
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
    with _naming_the_file(name):
        hierarchy = Hierarchy(saved.get("hierarchy", []), also_in=saved.get("also_in"))
    limits.check_hierarchy(name, hierarchy)
    with _naming_the_file(name):
        # A file that names no graph is of version 1 or 2, and was saved on the tree of first categories.
        described = {"source": "tree"} if saved.get("graph") is None else saved["graph"]
        graph = saved_graph.from_json(described, hierarchy, limits)
        plain = {key: saved[key] for key in (*_PLAIN_CHOICES, "view") if key in saved}
        plain["rho"] = number("rho", plain.get("rho", RHO), least=1)
        plain["p90"] = p90_as_saved(plain.get("p90", P90), plain.get("cap", CAP))
        return Settings(hierarchy, graph=graph, **plain)


@contextlib.contextmanager
def _naming_the_file(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, UnknownWordError) as error:
        raise InputError("{name}: {cause}", name=name, cause=error.message) from None
