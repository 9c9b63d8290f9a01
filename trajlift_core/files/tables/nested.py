"""Hierarchies written as nested JSON or YAML. Every scalar stays text, so "no" and "007" are words."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...common.messages import InputError
from ..source import Limits, Upload

YAML_SUFFIXES = (".yaml", ".yml")


class Leaf(NamedTuple):
    """One word of a hierarchy, as its source lists it.

    Attributes:
        path: The names of its groups, coarsest first.
        word: The word.
        row: Its row or line number, or for JSON its place among the words.
    """

    path: tuple[str, ...]
    word: str
    row: int


class Pairs(list[tuple[str, Any]]):
    """A JSON object as a list of (key, value), so that a key that is given twice keeps both its values."""


def parse_json(name: str, text: str, **options: Any) -> Any:
    """``json.loads``, but a fault is raised as an `InputError` that names the file."""
    try:
        return json.loads(text, **options)
    except json.JSONDecodeError as error:
        raise InputError(
            "{name} is not valid {format}, at line {line}: {cause}",
            name=name,
            format="JSON",
            line=error.lineno,
            cause=error.msg,
        ) from None
    except (RecursionError, ValueError):
        raise InputError("{name} is nested too deeply or holds a huge number.", name=name) from None


def parse_tree(file: Upload, text: str, limits: Limits) -> Any:
    """Parse JSON or YAML. Look into the nodes of either with `is_mapping` and `contents`."""
    if file.suffix in YAML_SUFFIXES:
        return _parse_yaml(file.name, text, limits)
    as_text = {"parse_int": str, "parse_float": str, "parse_constant": str}
    return parse_json(file.name, text, object_pairs_hook=Pairs, **as_text)


def is_mapping(node: Any) -> bool:
    return isinstance(node, Pairs) or getattr(node, "id", None) == "mapping"


def contents(node: Any) -> Any:
    """A node's text, its list of nodes, or a mapping's list of (key, node). JSON is its own contents."""
    return getattr(node, "value", node)


def tree_leaves(name: str, tree: Any, limits: Limits) -> list[Leaf]:
    """The words of a parsed hierarchy, in order."""
    return _LeafCollector(name, limits).leaves(tree)


def _parse_yaml(name: str, text: str, limits: Limits) -> Any:
    """The node of a YAML file's document, or a list of nodes if it has several."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        # Building the nodes recurses, so first check the depth and the size on the flat stream of events.
        depth = 0
        for count, event in enumerate(yaml.parse(text, loader)):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            limits.check_levels(name, depth // 2)  # a level may be a mapping inside a list
            limits.check_words(name, count // _LeafCollector.STEPS_PER_WORD)
        documents = [node for node in yaml.compose_all(text, loader) if node.value]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            "{name} is not valid {format}, at line {line}: {cause}",
            name=name,
            format="YAML",
            line=mark.line + 1 if mark else 1,
            cause=getattr(error, "problem", None) or str(error).splitlines()[0],
        ) from None
    return documents[0] if len(documents) == 1 else documents


class _LeafCollector:
    """Collects the words of parsed JSON or of YAML nodes.

    It checks the limits as it goes, because YAML aliases can make a small file endless.
    """

    STEPS_PER_WORD = 8  # the nodes that may be visited for each word that the limits allow

    def __init__(self, name: str, limits: Limits) -> None:
        self.name = name
        self.limits = limits
        self.steps = self.words = 0

    def leaves(self, tree: Any) -> list[Leaf]:
        return list(self._visit(tree, (), 0))

    def _visit(self, node: Any, path: tuple[str, ...], depth: int) -> Iterator[Leaf]:
        self.steps += 1
        self.limits.check_words(self.name, max(self.steps // self.STEPS_PER_WORD, self.words // 2))
        self.limits.check_levels(self.name, max(len(path) + 1, depth // 2))
        line = node.start_mark.line + 1 if hasattr(node, "start_mark") else None  # only YAML has lines
        value = contents(node)
        if is_mapping(node):
            for key, child in value:
                label = contents(key)
                if not isinstance(label, str):
                    raise InputError(
                        "Line {line} of {name}: a group's name must be text.", line=line, name=self.name
                    )
                is_merge = label == "<<"  # YAML's merge key adds no group
                yield from self._visit(child, path if is_merge else (*path, label.strip()), depth + 1)
        elif isinstance(value, list):
            for child in value:
                yield from self._visit(child, path, depth + 1)
        else:
            self.words += 1
            word = value if isinstance(value, str) else json.dumps(value)
            yield Leaf(path, word.strip() if value is not None else "", line or self.words)
