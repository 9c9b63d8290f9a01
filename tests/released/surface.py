"""Describes the public names and flags.

To record a release, ``python -m tests.released.surface`` prints what its docs promise: every name in an
``__all__``, every flag, and those members of a class that the user docs show as code.
"""

import argparse
import dataclasses
import importlib
import inspect
import json
import re

from tests.public_data import ROOT

MODULES = (
    "trajlift_core",
    "trajlift_core.classifier",
    "trajlift_core.classifier.nn",
    "trajlift_core.vectors",
    "trajlift_app",
)
# Names outside any __all__ that the docs use.
DOCUMENTED = {"trajlift_core.examples": ("hierarchy", "cohort", "templates")}
COMMANDS = ("serve", "summary", "table", "lift", "export", "benchmark", "train", "predict", "vectors")
# The docs never build these by hand, so their constructors are no promise.
RESULTS = ("Recalls", "Model", "WordGraph")
# Beside its keys, these are the only members of a State that the docs offer. The app uses others itself.
STATE_METHODS = ("copy", "move", "reset")


def parameters(function):
    """Each parameter as "name", "name=default", "*, name=default" or "**"."""
    found = []
    for p in inspect.signature(function).parameters.values():
        default = "" if p.default is p.empty else f"={'…' if callable(p.default) else repr(p.default)}"
        stars = {p.KEYWORD_ONLY: f"*, {p.name}{default}", p.VAR_KEYWORD: "**", p.VAR_POSITIONAL: "*"}
        found.append(stars.get(p.kind, p.name + default))
    return found


def members(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("trajlift")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    if cls.__name__ == "State":
        names = {*cls.declared(), *STATE_METHODS}
    return sorted(name for name in names if not name.startswith("_"))


def describe(module):
    loaded, found = importlib.import_module(module), {}
    for name in DOCUMENTED.get(module) or loaded.__all__:
        value = getattr(loaded, name)
        built = inspect.isfunction(value) or (inspect.isclass(value) and name not in RESULTS)
        found[name] = parameters(value) if built else None
        for member in members(value) if inspect.isclass(value) else ():
            method = getattr(value, member, None)
            is_field = dataclasses.is_dataclass(value) and member in value.__dataclass_fields__
            found[f"{name}.{member}"] = (
                parameters(method)
                if inspect.isroutine(method) and callable(method) and not is_field
                else None
            )
    return found


def flags(command):
    """Each flag with its default, its choices, and whether it is required."""
    parser = argparse.ArgumentParser()
    importlib.import_module(f"trajlift_app.commands.{command}").add_arguments(parser)
    return {
        flag: [action.default, action.choices and list(action.choices), action.required]
        for action in parser._actions[1:]
        for flag in action.option_strings or [action.dest]
    }


def words_in_the_docs_code():
    pages = [ROOT / "README.md", *set((ROOT / "docs").glob("*.md")) - {ROOT / "docs/development.md"}]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.S))
    return set(re.findall(r"\w+", code))


if __name__ == "__main__":
    surface = {module: describe(module) for module in (*MODULES, *DOCUMENTED)}
    surface |= {f"trajlift {command}": flags(command) for command in COMMANDS}
    shown = words_in_the_docs_code()
    surface = {
        group: {
            name: value for name, value in names.items() if "." not in name or name.split(".")[1] in shown
        }
        for group, names in surface.items()
    }
    lines = (
        f"{json.dumps(group)}: {{\n"
        + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in names.items())
        for group, names in surface.items()
    )
    print("{\n" + "\n},\n".join(lines) + "\n}\n}")
