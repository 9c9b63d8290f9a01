"""The choices of those drop-down lists whose options or labels depend on a `Scene`."""

from typing import TYPE_CHECKING

from trajlift_core.common.defaults import SCALES
from trajlift_core.graph import is_network

from ..text import format_float, percent
from . import heat_steps
from .controls import Options
from .dataset import BUILT_IN, RECORDED
from .edits import category_texts
from .graphs import ALL, FILE, FIRST, MOST_GRAPH_WORDS

if TYPE_CHECKING:
    from ..drawing.scene import Scene

LEARNERS = ("skip-gram", "cbow", "subwords", "glove")
_MOST_PEOPLE = 2000  # in a drop-down list


def words(scene: "Scene") -> Options:
    return [(word, scene.translate(word)) for word in scene.hierarchy.words]


def positions(scene: "Scene") -> Options:
    return [
        (str(number), f"{number} {scene.translate(word)}") for number, word in enumerate(scene.recalled, 1)
    ]


def people(scene: "Scene") -> Options:
    """Each participant, by the sequence that choosing them shows. Empty if there is no choice to make."""
    dataset, sequence = scene.dataset, scene["sequence"]
    if not 1 < len(dataset.people) <= _MOST_PEOPLE:
        return []
    person = dataset.person_of(sequence)
    options = [
        (str(sequence if name == person else dataset.first_sequence_of(name)), name)
        for name in dataset.people
    ]
    return options if person is not None else [("recorded" if sequence == RECORDED else "0", "–"), *options]


def categories(scene: "Scene") -> Options:
    """A category whose name is not unique is labelled with its whole path."""
    options = []
    for path, text in category_texts(scene.dataset).items():
        names = path if "/" in text else path[-1:]
        options.append((text, " / ".join(map(scene.translate, names))))
    return options


def second_categories(scene: "Scene") -> Options:
    """Empty where no word can be given a second category."""
    own = categories(scene)
    if len(own) < 2 or scene["graph"] == FILE or scene.dataset.block_count >= MOST_GRAPH_WORDS:
        return []
    return [("", scene.t("control.no_second_category")), *own]


def graphs(scene: "Scene") -> Options:
    """The graphs that differ on this list, and the one that is chosen."""
    dataset = scene.dataset
    offered = {
        FIRST: not dataset.has_found_groups,
        ALL: bool(dataset.hierarchy.also_in),
        FILE: bool(dataset.given_graph),
    }
    keys = {FILE: "network"} if is_network(dataset.given_graph) else {}
    shown = [name for name in offered if offered[name] or name == scene["graph"]]
    return [(name, scene.t(f"graph.{keys.get(name, name)}")) for name in shown]


def scales(scene: "Scene") -> Options:
    return list(zip(scene.scale_names, scene.scale_labels, strict=True))


def paper_scales(scene: "Scene") -> Options:
    return [(name, scene.scale_label(index)) for index, name in enumerate(SCALES)]


def small_graph_words(scene: "Scene") -> Options:
    return [(word, scene.t.words.get(word, word)) for word in heat_steps.WORDS]


def groupings(scene: "Scene") -> Options:
    return [("", scene.t("control.no_groups")), *((name, name) for name in scene.dataset.groupings)]


def learners(scene: "Scene") -> Options:
    return [(name, scene.t(f"method.{name}")) for name in LEARNERS]


def misfiled_shares(scene: "Scene") -> Options:
    shares = sorted({0, 0.1, 0.25, 0.5, 0.75, scene["misfiled"]})
    return [(format_float(share), percent(share)) for share in shares]


def subjects(scene: "Scene") -> Options:
    """All that a highlight can name: the scales and the levels, and then the groups and the words."""
    named, words = scene.subjects, len(scene.hierarchy)
    options = list(zip(named.names, scene.subject_labels, strict=False))
    levels, scales = options[named.first_level : named.first_scale], options[named.first_scale :]
    groups = options[words : named.first_level]
    return [("", scene.t("control.no_groups")), *scales, *levels, *groups, *options[:words]]


def lists(scene: "Scene") -> Options:
    return [(name, scene.t(f"list.{name}")) for name in dict.fromkeys([*BUILT_IN, scene["list"]])]
