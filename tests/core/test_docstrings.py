"""``help()`` is enough to use the public API: it describes every parameter and every result."""

import dataclasses
import importlib
import inspect
import re

import pytest

from tests.released.surface import DOCUMENTED, MODULES, RESULTS, members

CORE_MODULES = [module for module in (*MODULES, *DOCUMENTED) if module.startswith("trajlift_core")]


def section(docstring, title):
    """The indented lines under a Google-style heading such as "Args:"."""
    found = re.search(rf"^{title}:\n((?:    .*\n|\n)+)", docstring + "\n", re.MULTILINE)
    return found[1] if found else ""


def described_names(docstring, title):
    """The names that a section describes. One entry may describe several, as "a, b: The words." does."""
    entries = re.findall(r"^    ([\w*][\w*, ]*): \S", section(docstring, title), re.MULTILINE)
    return {name.strip(" *") for entry in entries for name in entry.split(",")}


def faults(value):
    """What is wrong with the docstring of a function, a class or a property."""
    docstring = inspect.cleandoc(value.__doc__ or "")
    if not docstring:
        return ["no docstring"]
    if not callable(value):
        return []
    signature = inspect.signature(value)
    parameters = set(signature.parameters) - {"self"}
    is_record = dataclasses.is_dataclass(value) or hasattr(value, "_fields")
    if not is_record and value.__name__ in RESULTS:
        return []  # users never call this constructor
    described = described_names(docstring, "Attributes" if is_record else "Args")
    found = [f"{name} is not described" for name in sorted(parameters - described)]
    found += [f"{name} is not a parameter" for name in sorted(described - parameters)]
    has_result = not inspect.isclass(value) and signature.return_annotation is not None
    if has_result and not (section(docstring, "Returns") or section(docstring, "Yields")):
        found.append("the result is not described")
    return found


def public_objects(module):
    """Each public function, class, method and property of a module, with its name."""
    loaded = importlib.import_module(module)
    for name in DOCUMENTED.get(module) or loaded.__all__:
        value = getattr(loaded, name)
        if inspect.isfunction(value):
            yield name, value
        elif inspect.isclass(value):
            yield name, value
            for member in members(value):
                attribute = getattr(value, member, None)
                if inspect.isroutine(attribute) or isinstance(attribute, property):
                    yield f"{name}.{member}", attribute


@pytest.mark.parametrize("module", CORE_MODULES)
def test_every_parameter_and_result_is_described(module):
    if module.endswith(".nn"):
        pytest.importorskip("torch", reason="PyTorch is absent: run make train-extra")
    found = {name: faults(value) for name, value in public_objects(module)}
    assert found
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


def test_the_check_notices_what_is_missing_or_stale():
    def scale(values, factor) -> list:
        """Multiply by a factor.

        Args:
            values: The numbers.
            by: The factor.
        """

    assert faults(scale) == [
        "factor is not described",
        "by is not a parameter",
        "the result is not described",
    ]
