"""The examples in the docstrings of the app's public names."""

import doctest
import importlib

import pytest
import trajlift_app as ta


@pytest.mark.parametrize("name", ["State", "Figure", "Controls", "show"])
def test_the_example_gives_what_it_shows(name):
    results = doctest.testmod(importlib.import_module(getattr(ta, name).__module__))
    assert results.attempted and not results.failed
